"""Rewriting the ends of a piece, or the matches of a pattern in it."""

from typing import Literal

import cython
from cython.cimports.tokenry.engine.buffer import Buffer
from cython.cimports.tokenry.engine.native import isize, u32, u32p
from cython.cimports.tokenry.engine.steps.base import Rewriter, code_points
from cython.cimports.tokenry.engine.steps.matcher import Matcher, Matches
from cython.cimports.tokenry.engine.work import Pieces, Spans, Work

from tokenry.engine.cuts import ANY, Cuts, members, singles
from tokenry.engine.patterns import Automaton, Backtracker
from tokenry.engine.seams import find_seams
from tokenry.engine.sides import NEVER
from tokenry.engine.unicode import Ranges


@cython.final
@cython.cclass
class Strip(Rewriter):
    """Removes the given characters from the start or the end of a segment."""

    table: bytes
    strips: cython.p_const_uchar
    left: cython.bint
    right: cython.bint

    def __init__(self, characters: Ranges, *, left: bool = False, right: bool = False) -> None:
        self.table = members(characters)
        self.strips = self.table
        self.left, self.right = left, right

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def rewrite(self, work: Work, piece: Pieces) -> cython.int:
        chars: u32p = cython.cast(u32p, work.chars.data)
        start: isize = piece.start
        end: isize = piece.end
        while self.left and piece.at_start and start < end and self.strips[chars[start]]:
            start += 1
        while self.right and start < end and self.strips[chars[end - 1]]:
            end -= 1
        return work.keep(start, end)

    def cuts(self, later: Cuts) -> Cuts:
        """A snippet that ends at a cut then has nothing to strip there, and cannot vanish."""
        cuts = later.forbid(self.table, ANY)
        return cuts.minding_starts() if self.left else cuts


@cython.final
@cython.cclass
class Prepend(Rewriter):
    """Puts text before each segment; `always` even if earlier steps have emptied it."""

    prefix: Buffer
    always: cython.bint

    def __init__(self, prefix: str, *, always: bool = False) -> None:
        self.prefix = code_points(prefix)
        self.always = always

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def rewrite(self, work: Work, piece: Pieces) -> cython.int:
        if piece.at_start and (self.always or piece.start < piece.end):
            source: isize = max(min(piece.start, work.chars.length - 1), 0)
            work.put_all(cython.cast(u32p, self.prefix.data), self.prefix.length, source)
        return work.keep(piece.start, piece.end)

    def cuts(self, later: Cuts) -> Cuts:
        return later.minding_starts()


@cython.final
@cython.cclass
class Mark(Rewriter):
    """Puts a character before each piece that lacks it, or only before the document's first."""

    mark: u32

    def __init__(self, mark: str, scope: Literal["always", "first"] = "always") -> None:
        self.mark = ord(mark)
        self.needs_origin = scope == "first"

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def touches(self, work: Work) -> cython.bint:
        return work.has_first or not self.needs_origin

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def rewrite(self, work: Work, piece: Pieces) -> cython.int:
        if (
            piece.start < piece.end
            and cython.cast(u32p, work.chars.data)[piece.start] != self.mark
            and (not self.needs_origin or cython.cast(Spans, work.spans.data)[piece.start].origin)
        ):
            work.put_all(cython.address(self.mark), 1, piece.start)
        return work.keep(piece.start, piece.end)

    def cuts(self, later: Cuts) -> Cuts:
        if self.needs_origin:
            return later.minding_starts()
        return later.relate(
            singles([chr(self.mark)]), lambda _, is_mark, left, right: is_mark and not left & right
        )


@cython.final
@cython.cclass
class Replace(Rewriter):
    """Replaces each match. As in the reference, `content` comes from the match's last character."""

    matcher: Matcher
    content: str
    chars: Buffer

    def __init__(self, pattern: Automaton | Backtracker, content: str) -> None:
        self.matcher = Matcher(pattern)
        self.content = content
        self.chars = code_points(content)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def rewrite(self, work: Work, piece: Pieces) -> cython.int:
        if piece.start == piece.end:
            return 0
        matches: Matches = self.matcher.find(work, piece.start, piece.end)
        done: isize = piece.start
        index: isize
        for index in range(work.matches.length):
            work.keep(done, matches[index].start)
            done = matches[index].end
            source: isize = max(done - 1, piece.start)
            work.put_all(cython.cast(u32p, self.chars.data), self.chars.length, source)
        return work.keep(done, piece.end)

    def cuts(self, later: Cuts) -> Cuts:
        seams = find_seams(self.matcher.pattern)
        if seams is None:
            return Cuts.nowhere()
        last = later.left.of(self.content[-1]) if self.content else NEVER
        first = later.right.of(self.content[0]) if self.content else NEVER

        def is_safe(a: int, b: int, left: int, right: int) -> bool:
            return (a, b) in seams.pairs and not any(
                (last if ends_match else left) & (first if starts_match else right)
                for ends_match in seams.before[a]
                for starts_match in seams.after[b]
            )

        return later.relate(seams.classes, is_safe)
