"""Splitting by a pattern, or by length."""

from itertools import product

import cython
from cython.cimports.tokenry.engine.native import isize
from cython.cimports.tokenry.engine.steps.base import Splitter
from cython.cimports.tokenry.engine.steps.matcher import Matcher, Matches
from cython.cimports.tokenry.engine.work import Pieces, Work, add_piece

from tokenry.engine.cuts import Cuts
from tokenry.engine.far_cuts import FarCuts, before_split, matched
from tokenry.engine.fragments import Fragments
from tokenry.engine.patterns import Automaton, Backtracker
from tokenry.engine.seams import (
    BLANKS,
    find_seams,
    find_spoilers,
    has_seams,
)
from tokenry.spec.splitters import Behavior

# Which neighbours share a piece, as (the left is a delimiter, the right is a delimiter).
JOINED = {
    "Removed": [],
    "Isolated": [],
    "MergedWithPrevious": [(False, True)],
    "MergedWithNext": [(True, False)],
    "Contiguous": [(False, False), (True, True)],
}


@cython.final
@cython.cclass
class Split(Splitter):
    """The text is a row of matches and gaps. Matches are delimiters or, with `invert`, gaps are."""

    matcher: Matcher
    invert: cython.bint
    removes: cython.bint
    takes_blanks: cython.bint  # so a later splitter need not peek at one
    joined: cython.int  # bit `2 * left + right` for each entry in JOINED

    def __init__(
        self, pattern: Automaton | Backtracker, behavior: Behavior, invert: bool = False
    ) -> None:
        self.matcher = Matcher(pattern)
        self.invert = invert
        self.removes = behavior == "Removed"
        self.takes_blanks = not has_seams(pattern) or not matched(pattern).isdisjoint(BLANKS)
        self.joined = sum([1 << 2 * left + right for left, right in JOINED[behavior]])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def split(self, work: Work, piece: Pieces) -> cython.int:
        matches: Matches = self.matcher.find_before(work, piece.start, piece.end, piece.peeks)
        piece.peeks &= not self.takes_blanks
        count: isize = work.matches.length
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

    def cuts(self, later: Cuts) -> Cuts:
        seams = find_seams(self.matcher.pattern)
        if seams is None:
            return Cuts.nowhere()

        def shares_piece(left_matched: bool, right_matched: bool) -> bool:
            if not left_matched and not right_matched:
                return not (self.removes and self.invert)
            left, right = left_matched != self.invert, right_matched != self.invert
            return bool(self.joined >> (2 * left + right) & 1)

        # A cut that falls inside a piece must suit the later steps too.
        inside = {
            (a, b)
            for a, b in seams.pairs
            if any(shares_piece(*kinds) for kinds in product(seams.before[a], seams.after[b]))
        }
        return later.relate(
            seams.classes,
            lambda a, b, left, right: (
                (a, b) in seams.pairs and not (left & right and (a, b) in inside)
            ),
        )

    def far_cuts(self, later: FarCuts) -> FarCuts:
        if not has_seams(self.matcher.pattern):
            return FarCuts()
        return before_split(self.matcher.pattern, not self.joined, later)

    def fragments(self, later: Fragments) -> Fragments | None:
        pattern = self.matcher.pattern
        if not has_seams(pattern):
            return None
        kind = later.commonest(pattern.classes)
        spoilers = find_spoilers(pattern, kind)
        return None if spoilers is None else later.within(pattern.classes, kind, spoilers)


@cython.final
@cython.cclass
class FixedLength(Splitter):
    length: isize

    def __init__(self, length: int) -> None:
        self.length = length

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def split(self, work: Work, piece: Pieces) -> cython.int:
        start: isize = piece.start
        while start < piece.end:
            add_piece(work, piece, start, min(start + self.length, piece.end))
            start += self.length
        return 0
