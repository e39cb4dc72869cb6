"""The matches of an automaton in a string, found by the engine's runner a window at a time."""

from typing import Any

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.cpython.unicode import PyUnicode_AsUCS4
from cython.cimports.tokenry.engine.buffer import room
from cython.cimports.tokenry.engine.native import isize, u32
from cython.cimports.tokenry.engine.steps.matcher import Matcher, Matches
from cython.cimports.tokenry.engine.work import Work
from cython.cimports.tokenry.text.output import Output, begin, put

from tokenry.engine.patterns import Automaton

WINDOW = cython.declare(cython.const[isize], 1 << 15)  # characters
TRIES = cython.declare(cython.const[isize], 64)  # places at which to end one


@cython.final
@cython.cclass
class Finder:
    """The automaton must match no empty string. `kind` names a match, for a `Word`."""

    matcher: Matcher
    kind: object
    spare: Work

    def __init__(self, automaton: Automaton, kind: object = None) -> None:
        self.matcher, self.kind = Matcher(automaton), kind

    def split(self, text: object, form: isize) -> list[Any]:
        output: Output = begin(text, form)
        work: Work = self.spare or Work()
        self.spare = None  # another thread may come in between two windows
        start: isize = 0
        while start < len(output.text):
            end: isize = self.window_end(output.text, start)
            self.find(work, output, start, end)
            PyErr_CheckSignals()
            start = end
        if work.chars.capacity <= 4 * WINDOW:
            self.spare = work
        return output.found  # type: ignore[no-any-return]

    @cython.cfunc
    def find(self, work: Work, output: Output, start: isize, end: isize) -> cython.int:
        """Output the matches in a window. They may look at the character after it."""
        window: str = output.text[start : end + 1]
        chars = cython.cast(cython.pointer[cython.Py_UCS4], room(work.chars, len(window)))
        PyUnicode_AsUCS4(window, chars, len(window), False)
        found: Matches = self.matcher.find(work, 0, len(window))
        index: isize
        for index in range(work.matches.length):
            if start + found[index].start < end:
                put(output, start + found[index].start, start + found[index].end, self.kind)
            if index % WINDOW == WINDOW - 1:
                PyErr_CheckSignals()
        return 0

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
