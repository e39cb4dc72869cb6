"""Finds the matches of an automaton in a string, for graphemes and for words without rules.

The plain version is `pattern.findall(text)`. Two things are added:

- The matcher reads 32-bit characters, so the text is widened a window at a time, which bounds the
  memory and the wait for Ctrl-C. A window ends where no match can span, so the result is the same.
- Making the strings takes most of the time, and graphemes recur. So a string of up to SHORT
  characters is kept in the one slot that its hash chooses, until another takes that slot.

Those slots are not a `StringTable`, which cannot forget one entry and so has to probe. With it,
finding graphemes takes 16 to 26% more instructions.
"""

from typing import Any

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.cpython.unicode import PyUnicode_AsUCS4, PyUnicode_FromKindAndData
from cython.cimports.tokenry.native.buffer import Buffer, room
from cython.cimports.tokenry.native.hashing import mix
from cython.cimports.tokenry.native.matcher import Matcher, Matches, Search
from cython.cimports.tokenry.native.pool import Pool
from cython.cimports.tokenry.native.types import isize, u32, u32p, u64, u64p
from cython.cimports.tokenry.text.output import TEXTS, Output, begin, put

from tokenry.native.sharing import lasting

WINDOW = cython.declare(cython.const[isize], 1 << 15)  # characters
TRIES = cython.declare(cython.const[isize], 64)  # places in a row that are tried as a window's end
SLOT_BITS = cython.declare(cython.const[cython.int], 12)
CHARACTER_BITS = cython.declare(cython.const[cython.int], 21)
SHORT = cython.declare(cython.const[isize], 3)  # characters, which together fit a 64-bit key


@cython.final
@cython.cclass
class Scratch:
    """What one call has to itself: a search, a window, and the short strings that were made."""

    search: Search
    window: Buffer
    keys: Buffer
    strings: list[str]

    def __init__(self) -> None:
        self.search, self.window = Search(), Buffer(4)
        self.keys, self.strings = Buffer(8), [""] * (1 << SLOT_BITS)
        self.keys.fill(1 << SLOT_BITS, 0)

    @cython.cfunc
    def shared(self, chars: u32p, length: isize) -> Any:
        """The string of up to SHORT characters, which is made anew only if its slot lacks it."""
        key: u64 = 0
        at: isize
        for at in range(length):
            # Adding 1 tells NUL from no character, and keeps a key from being a free slot's 0.
            key = key << CHARACTER_BITS | chars[at] + 1
        slot: isize = mix(key) >> 64 - SLOT_BITS
        keys: u64p = cython.cast(u64p, self.keys.data)
        if keys[slot] != key:
            self.strings[slot] = PyUnicode_FromKindAndData(4, chars, length)
            keys[slot] = key
        return self.strings[slot]


@cython.final
@cython.cclass
class Finder:
    """Splits texts into the matches of an automaton, which must not match the empty string.

    `kind` is the kind of each `Word`, or a function that gives it from the word's text.
    """

    matcher: Matcher
    kind: object
    idle: Pool  # of Scratch

    def __init__(self, matcher: Matcher, kind: object = None) -> None:
        self.matcher, self.kind, self.idle = matcher, kind, Pool()

    def split(self, text: object, form: isize) -> list[Any]:
        """The matches in a text, in one of the forms of `tokenry.text.word`."""
        output: Output = begin(text, form)
        scratch: Scratch = self.idle.take() or Scratch()
        start: isize = 0
        while start < len(output.text):
            end: isize = self.window_end(output.text, start)
            self.find(scratch, output, start, end)
            PyErr_CheckSignals()
            start = end
        if scratch.window.capacity <= 4 * WINDOW:
            self.idle.put(scratch)
        return output.found

    @cython.cfunc
    def find(self, scratch: Scratch, output: Output, start: isize, end: isize) -> cython.int:
        """Output the matches in a window. They may look at the character after it."""
        search: Search = scratch.search
        window: str = output.text[start : end + 1]
        chars = cython.cast(cython.pointer[cython.Py_UCS4], room(scratch.window, len(window)))
        PyUnicode_AsUCS4(window, chars, len(window), False)
        found: Matches = self.matcher.find(search, cython.cast(u32p, chars), 0, len(window), False)
        index: isize
        for index in range(search.matches.length):
            first: isize = found[index].start
            length: isize = found[index].end - first
            if start + first >= end:
                break
            if output.form == TEXTS and length <= SHORT:
                output.found.append(scratch.shared(cython.cast(u32p, chars) + first, length))
            else:
                put(output, start + first, start + first + length, self.kind)
            if index % WINDOW == WINDOW - 1:
                PyErr_CheckSignals()
        return 0

    @cython.cfunc
    def window_end(self, text: str, start: isize) -> isize:
        """The end of the window at `start`: a place that no match can span, or the text's end."""
        end: isize = start + WINDOW
        while end < len(text) and self.can_span(ord(text[end - 1]), ord(text[end])):
            # After TRIES failures in a row, try again a whole window further on.
            end += 1 if (end - start) % WINDOW < TRIES else WINDOW - TRIES
        return min(end, len(text))

    @cython.cfunc
    def can_span(self, before: u32, after: u32) -> cython.bint:
        """Whether the automaton can read these two characters in a row, from any state.

        An entry of its table is the next row shifted up by one bit, and row 0 matches nothing.
        """
        matcher: Matcher = self.matcher
        state: isize
        for state in range(matcher.states):
            row: u32 = (
                cython.cast(cython.p_uint, matcher.table.data)[
                    state * matcher.width
                    + cython.cast(cython.p_uchar, matcher.classes.data)[before]
                ]
                >> 1
            )
            if (
                cython.cast(cython.p_uint, matcher.table.data)[
                    row + cython.cast(cython.p_uchar, matcher.classes.data)[after]
                ]
                >> 1
            ):
                return True
        return False


lasting(Finder.split)
