"""The matches of an automaton in a string, found a window at a time."""

from typing import Any

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.cpython.unicode import PyUnicode_AsUCS4, PyUnicode_FromKindAndData
from cython.cimports.tokenry.native.buffer import Buffer, room
from cython.cimports.tokenry.native.hashing import mix
from cython.cimports.tokenry.native.types import isize, u32, u32p, u64, u64p
from cython.cimports.tokenry.patterns.matcher import Matcher, Matches, Search
from cython.cimports.tokenry.text.output import TEXTS, Output, begin, put

from tokenry.patterns import Automaton

WINDOW = cython.declare(cython.const[isize], 1 << 15)  # characters
TRIES = cython.declare(cython.const[isize], 64)  # places at which to end one
SLOT_BITS = cython.declare(cython.const[cython.int], 12)


@cython.final
@cython.cclass
class Finder:
    """The automaton must match no empty string. `kind` names a match, for a `Word`."""

    matcher: Matcher
    kind: object
    spare: tuple[Search, Buffer] | None  # scratch space, and that for a window's characters
    keys: Buffer
    strings: list[str]

    def __init__(self, automaton: Automaton, kind: object = None) -> None:
        self.matcher, self.kind = Matcher(automaton), kind
        self.keys, self.strings = Buffer(8), [""] * (1 << SLOT_BITS)
        self.keys.fill(1 << SLOT_BITS, 0)

    def split(self, text: object, form: isize) -> list[Any]:
        output: Output = begin(text, form)
        search, window = self.spare or (Search(), Buffer(4))
        self.spare = None  # another thread may come in between two windows
        start: isize = 0
        while start < len(output.text):
            end: isize = self.window_end(output.text, start)
            self.find(search, window, output, start, end)
            PyErr_CheckSignals()
            start = end
        if window.capacity <= 4 * WINDOW:
            self.spare = search, window
        return output.found

    @cython.cfunc
    def find(
        self, search: Search, memory: Buffer, output: Output, start: isize, end: isize
    ) -> cython.int:
        """Output the matches in a window. They may look at the character after it."""
        window: str = output.text[start : end + 1]
        chars = cython.cast(cython.pointer[cython.Py_UCS4], room(memory, len(window)))
        PyUnicode_AsUCS4(window, chars, len(window), False)
        found: Matches = self.matcher.find(search, cython.cast(u32p, chars), 0, len(window), False)
        index: isize
        for index in range(search.matches.length):
            first: isize = found[index].start
            length: isize = found[index].end - first
            if start + first >= end:
                break
            if output.form == TEXTS and length <= 3:
                output.found.append(self.shared(cython.cast(u32p, chars) + first, length))
            else:
                put(output, start + first, start + first + length, self.kind)
            if index % WINDOW == WINDOW - 1:
                PyErr_CheckSignals()
        return 0

    @cython.cfunc
    def shared(self, chars: u32p, length: isize) -> Any:
        """The string of up to three characters, as graphemes are, and made only if not recent."""
        key: u64 = 0
        at: isize
        for at in range(length):
            key = key << 21 | chars[at] + 1
        slot: isize = mix(key) >> 64 - SLOT_BITS
        keys: u64p = cython.cast(u64p, self.keys.data)
        if keys[slot] != key:
            self.strings[slot] = PyUnicode_FromKindAndData(4, chars, length)
            keys[slot] = key
        return self.strings[slot]

    @cython.cfunc
    def window_end(self, text: str, start: isize) -> isize:
        """A place about a window on that no match can span, or else the end of the text."""
        end: isize = start + WINDOW
        while end < len(text) and self.can_span(ord(text[end - 1]), ord(text[end])):
            end += 1 if (end - start) % WINDOW < TRIES else WINDOW - TRIES
        return min(end, len(text))

    @cython.cfunc
    def can_span(self, before: u32, after: u32) -> cython.bint:
        matcher: Matcher = self.matcher
        state: isize
        for state in range(matcher.states):
            row: u32 = matcher.table[state * matcher.width + matcher.classes[before]] >> 1
            if matcher.table[row + matcher.classes[after]] >> 1:
                return True
        return False
