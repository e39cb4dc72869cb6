"""The matches of an automaton in a string, found by the engine's runner."""

from typing import Any

import cython
from cython.cimports.cpython.unicode import PyUnicode_AsUCS4, PyUnicode_Substring
from cython.cimports.tokenry.engine.buffer import room
from cython.cimports.tokenry.engine.native import isize
from cython.cimports.tokenry.engine.steps.matcher import Matcher, Matches
from cython.cimports.tokenry.engine.work import Work

from tokenry.engine.patterns import Automaton
from tokenry.errors import ArgumentTypeError


def require_str(text: object) -> None:
    if not isinstance(text, str):
        advice = "decode it first" if isinstance(text, bytes) else "pass one text at a time"
        raise ArgumentTypeError(f"text must be a str, not {type(text).__name__}; {advice}")


@cython.final
@cython.cclass
class Finder:
    matcher: Matcher

    def __init__(self, automaton: Automaton) -> None:
        self.matcher = Matcher(automaton)

    @cython.annotation_typing(False)  # which would refuse a subclass of str
    def texts(self, text: str) -> list[str]:
        return _find(self, text, False)

    @cython.annotation_typing(False)
    def spans(self, text: str) -> list[tuple[int, int]]:
        return _find(self, text, True)


@cython.cfunc
def _find(finder: Finder, text: Any, as_spans: cython.bint) -> list[Any]:
    require_str(text)
    length: isize = len(text)
    work: Work = Work()
    chars: cython.p_void = room(work.chars, length)
    PyUnicode_AsUCS4(text, cython.cast(cython.pointer[cython.Py_UCS4], chars), length, False)
    found: Matches = finder.matcher.find(work, 0, length)
    if as_spans:
        return [(one.start, one.end) for one in found[: work.matches.length]]
    return [PyUnicode_Substring(text, one.start, one.end) for one in found[: work.matches.length]]
