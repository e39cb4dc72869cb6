"""Splitting by a pattern, or by length."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython
from cython.cimports.tokenry.engine.pipeline.steps.base import Splitter
from cython.cimports.tokenry.engine.pipeline.workspace import (
    TEXT,
    Pieces,
    Workspace,
    add_piece,
    find_matches,
)
from cython.cimports.tokenry.native.buffer import take
from cython.cimports.tokenry.native.matcher import Matcher, Matches, matches_whole, may_match
from cython.cimports.tokenry.native.types import isize, u32p

if TYPE_CHECKING:
    from tokenry.patterns import Automaton, Backtracker
    from tokenry.spec.splitters import Behavior


LONGEST_WORD = cython.declare(cython.const[isize], 64)  # characters that get the quick pass
# Which neighbours share a piece, as (the left is a delimiter, the right is a delimiter).
JOINED = {
    "Removed": [],
    "Isolated": [],
    "MergedWithPrevious": [(False, True)],
    "MergedWithNext": [(True, False)],
    "Contiguous": [(False, False), (True, True)],
}


@cython.final
@cython.auto_pickle(True)
@cython.cclass
class Split(Splitter):
    """The text is a row of matches and gaps. Matches are delimiters or, with `invert`, gaps are."""

    matcher: Matcher
    invert: cython.bint
    removes: cython.bint
    takes_blanks: cython.bint  # so a later splitter need not know that a blank follows
    joined: cython.int  # bit `2 * left + right` for each entry in JOINED

    def __init__(
        self,
        pattern: Automaton | Backtracker,
        behavior: Behavior,
        invert: bool = False,
        *,
        takes_blanks: bool = True,
    ) -> None:
        self.matcher = Matcher(pattern)
        self.invert = invert
        self.removes = behavior == "Removed"
        self.takes_blanks = takes_blanks
        self.joined = sum([1 << 2 * left + right for left, right in JOINED[behavior]])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def run(self, work: Workspace) -> cython.int:
        """Most snippets are a word, which stays whole. One quick pass shows that of each piece."""
        if self.removes or self.matcher.table is None:
            return Splitter.run(self, work)
        chars: u32p = cython.cast(u32p, work.chars.data)
        index: isize
        for index in range(work.pieces.length):
            piece: Pieces = cython.cast(Pieces, work.pieces.data) + index
            if piece.token != TEXT or self.stays_whole(chars, piece):
                add_piece(work, piece, piece.start, piece.end)
            elif piece.start < piece.end:
                self.split(work, piece)
        take(work.pieces, work.next_pieces)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def stays_whole(self, chars: u32p, piece: Pieces) -> cython.bint:
        """Whether a piece is one match or one gap. Its first character says which to test."""
        if piece.blank_follows or not 0 < piece.end - piece.start <= LONGEST_WORD:
            return False
        if may_match(self.matcher, chars, piece.start, piece.start + 1):
            return matches_whole(self.matcher, chars, piece.start, piece.end)
        return not may_match(self.matcher, chars, piece.start, piece.end)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def split(self, work: Workspace, piece: Pieces) -> cython.int:
        matches: Matches = find_matches(work, self.matcher, piece, piece.blank_follows)
        piece.blank_follows &= not self.takes_blanks
        count: isize = work.search.matches.length
        if count == 0 or matches.end - matches.start == piece.end - piece.start:
            is_removed: cython.bint = self.removes and (count > 0) != self.invert
            return 0 if is_removed else add_piece(work, piece, piece.start, piece.end)
        start: isize = piece.start  # of the part that is still open
        end: isize = piece.start
        previous: cython.int = 0  # whether what ends at `end` is a delimiter
        index: isize = 0
        while index < count or end < piece.end:
            is_match: cython.bint = index < count and matches[index].start == end
            delimiter: cython.int = is_match != self.invert
            if start < end and not self.joined >> (2 * previous + delimiter) & 1:
                add_piece(work, piece, start, end)
                start = end
            if is_match:
                end = matches[index].end
                index += 1
            else:
                end = matches[index].start if index < count else piece.end
            if delimiter and self.removes:
                start = end
            previous = delimiter
        return add_piece(work, piece, start, end)


@cython.final
@cython.auto_pickle(True)
@cython.cclass
class FixedLength(Splitter):
    length: isize

    def __init__(self, length: int) -> None:
        self.length = length

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def split(self, work: Workspace, piece: Pieces) -> cython.int:
        start: isize = piece.start
        while start < piece.end:
            add_piece(work, piece, start, min(start + self.length, piece.end))
            start += self.length
        return 0
