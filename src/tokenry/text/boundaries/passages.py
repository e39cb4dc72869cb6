"""Finds the passages of a text that are in scripts without spaces, and a user's words in it."""

from collections.abc import Iterator

import cython
from cython.cimports.libc.string import memset
from cython.cimports.tokenry.native.interrupts import check_signals
from cython.cimports.tokenry.native.trie import Cursor, Trie, descend
from cython.cimports.tokenry.native.types import isize, u8, u8p
from cython.cimports.tokenry.text.boundaries.characters import (
    Kind,
    Mark,
    Text,
    Textp,
    code_at,
    kind_at,
    view,
)
from cython.cimports.tokenry.text.boundaries.passages import Passage

# A passage is Japanese if it has fewer Han letters than this for each kana. One kana is not enough,
# since Chinese borrows a の now and then; but Japanese headlines are mostly Han.
HAN_PER_KANA = cython.declare(cython.const[isize], 8)


def passages(string: str) -> Iterator[tuple[int, int, str]]:
    """The span of each sentence or line in such a script, and its likely language, or ""."""
    text: Text = view(string)
    passage: Passage = next_passage(cython.address(text), 0)
    while passage.family:
        language = "th" if passage.family == Kind.THAI else ""
        if passage.family == Kind.HAN:
            language = "ja" if passage.kana * HAN_PER_KANA > passage.han else "zh"
        yield passage.start, passage.end, language
        passage = next_passage(cython.address(text), passage.end)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def family(text: Textp, place: isize) -> cython.int:
    """HAN, THAI or OTHER_UNSPACED for a letter of those scripts, with kana as HAN; otherwise 0."""
    kind: u8 = kind_at(text, place)
    if kind == Kind.UNSPACED_MARK:
        kind = Kind.THAI if code_at(text, place) < 0xE80 else Kind.OTHER_UNSPACED
    return 0 if kind < Kind.HAN else Kind.HAN if kind <= Kind.KATAKANA else kind


@cython.cfunc
@cython.exceptval(check=False)
def next_passage(text: Textp, first: isize) -> Passage:
    """The first passage from `first` on, with the digits or Latin letters just before it."""
    while text.width > 1 and first < text.length and kind_at(text, first) < Kind.HAN:
        first += 1
    passage: Passage = Passage(first, first, 0, 0, family(text, first))
    if not passage.family:
        return passage
    while Kind.DIGIT <= kind_at(text, passage.start - 1) < Kind.HAN:
        passage.start -= 1
    while passage.end < text.length and family(text, passage.end) in (0, passage.family):
        kind: u8 = kind_at(text, passage.end)
        if kind == Kind.NEWLINE:
            break
        passage.han += kind == Kind.HAN
        passage.kana += kind in (Kind.HIRAGANA, Kind.KATAKANA)
        passage.end += 1
        if kind == Kind.FULL_STOP:
            break
    return passage


@cython.final
@cython.cclass
class WordFinder:
    """Finds a user's words from left to right, the longest first."""

    trie: Trie

    def __init__(self, words: list[str]) -> None:
        self.trie = Trie(words)

    def mark(self, string: str, marks: bytearray) -> None:
        """Set CUT at both ends of each word that is found, and JOIN inside it."""
        assert len(string) < len(marks)
        text: Text = view(string)
        out: u8p = marks
        end: isize = 0
        start: isize
        for start in range(text.length):
            if start >= end and (end := self.longest(cython.address(text), start)) > start:
                memset(out + start, Mark.JOIN, end - start)
                out[start] = out[end] = Mark.CUT
            check_signals(start)

    @cython.cfunc
    @cython.exceptval(check=False)
    def longest(self, text: Textp, start: isize) -> isize:
        """The end of the longest word that starts here, or `start` if none does."""
        cursor: Cursor = self.trie.root
        best: isize = start
        end: isize = start if can_cut(text, start) else text.length
        while end < text.length and descend(self.trie, cython.address(cursor), code_at(text, end)):
            end += 1
            if cursor.value >= 0 and can_cut(text, end):
                best = end
        return best


@cython.cfunc
@cython.exceptval(check=False)
def can_cut(text: Textp, place: isize) -> cython.bint:
    """Whether a word may start or end here: not before an accent, or inside a spaced word."""
    before: u8 = kind_at(text, place - 1)
    after: u8 = kind_at(text, place)
    spaced: cython.bint = Kind.DIGIT <= before < Kind.HAN and Kind.DIGIT <= after < Kind.HAN
    return not spaced and after not in (Kind.MARK, Kind.UNSPACED_MARK)
