"""Rewriting the ends of a piece, or the matches of a pattern in it."""

from typing import Literal

import cython
from cython.cimports.tokenry.engine.pipeline.steps.base import Rewriter, code_points
from cython.cimports.tokenry.engine.pipeline.workspace import Pieces, Spans, Workspace, find_matches
from cython.cimports.tokenry.native.buffer import Buffer
from cython.cimports.tokenry.native.types import isize, u32, u32p
from cython.cimports.tokenry.patterns.matcher import Matcher, Matches

from tokenry.engine.cuts.automata import find_breaks
from tokenry.engine.cuts.description import Cuts
from tokenry.engine.cuts.labels import NEVER
from tokenry.engine.cuts.neighbours import ANY, table_of, table_of_ranges
from tokenry.patterns import Automaton, Backtracker
from tokenry.unicode import Ranges


@cython.final
@cython.cclass
class Strip(Rewriter):
    """Removes the given characters from the start or the end of a segment."""

    table: bytes
    strips: cython.p_const_uchar
    left: cython.bint
    right: cython.bint

    def __init__(self, characters: Ranges, *, left: bool = False, right: bool = False) -> None:
        self.table = table_of_ranges(characters)
        self.strips = self.table
        self.left, self.right = left, right

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def rewrite(self, work: Workspace, piece: Pieces) -> cython.int:
        chars: u32p = cython.cast(u32p, work.chars.data)
        start: isize = piece.start
        end: isize = piece.end
        while self.left and piece.at_start and start < end and self.strips[chars[start]]:
            start += 1
        while self.right and start < end and self.strips[chars[end - 1]]:
            end -= 1
        return work.keep(start, end)

    def cuts(self, later: Cuts) -> Cuts:
        """Never after one of the characters, so that no snippet's end is stripped at a cut.

        A start is stripped only in a document's first snippet.
        """
        cuts = later.neighbours.forbid(self.table, ANY)
        return Cuts(cuts.with_starts_apart() if self.left else cuts)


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
    def rewrite(self, work: Workspace, piece: Pieces) -> cython.int:
        if piece.at_start and (self.always or piece.start < piece.end):
            source: isize = max(min(piece.start, work.chars.length - 1), 0)
            work.put_all(cython.cast(u32p, self.prefix.data), self.prefix.length, source)
        return work.keep(piece.start, piece.end)

    def cuts(self, later: Cuts) -> Cuts:
        return Cuts(later.neighbours.with_starts_apart())


@cython.final
@cython.cclass
class EnsurePrefix(Rewriter):
    """Puts a character before each piece that lacks it, or only before the document's first."""

    prefix: u32

    def __init__(self, prefix: str, scope: Literal["always", "first"] = "always") -> None:
        self.prefix = ord(prefix)
        self.needs_origin = scope == "first"

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def touches(self, work: Workspace) -> cython.bint:
        return work.has_first or not self.needs_origin

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def rewrite(self, work: Workspace, piece: Pieces) -> cython.int:
        if (
            piece.start < piece.end
            and cython.cast(u32p, work.chars.data)[piece.start] != self.prefix
            and (not self.needs_origin or cython.cast(Spans, work.spans.data)[piece.start].origin)
        ):
            work.put_all(cython.address(self.prefix), 1, piece.start)
        return work.keep(piece.start, piece.end)

    def cuts(self, later: Cuts) -> Cuts:
        """Only before the prefix, since any other snippet would get one that the whole lacks."""
        if self.needs_origin:
            return Cuts(later.neighbours.with_starts_apart())
        prefix = table_of([chr(self.prefix)])
        return Cuts(
            later.neighbours.where(prefix, lambda _, b, left, right: b and not left & right)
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
    def rewrite(self, work: Workspace, piece: Pieces) -> cython.int:
        if piece.start == piece.end:
            return 0
        matches: Matches = find_matches(work, self.matcher, piece, False)
        done: isize = piece.start
        index: isize
        for index in range(work.search.matches.length):
            work.keep(done, matches[index].start)
            done = matches[index].end
            source: isize = max(done - 1, piece.start)
            work.put_all(cython.cast(u32p, self.chars.data), self.chars.length, source)
        return work.keep(done, piece.end)

    def cuts(self, later: Cuts) -> Cuts:
        """At the pattern's breaks, if the later steps allow it whatever is replaced beside it."""
        breaks = find_breaks(self.matcher.pattern)
        if breaks is None:
            return Cuts.nowhere()
        last = later.neighbours.left.union(self.content[-1]) if self.content else NEVER
        first = later.neighbours.right.union(self.content[0]) if self.content else NEVER

        def is_safe(a: int, b: int, left: int, right: int) -> bool:
            return (a, b) in breaks.pairs and not any(
                (last if ends_match else left) & (first if starts_match else right)
                for ends_match in breaks.before[a]
                for starts_match in breaks.after[b]
            )

        return Cuts(later.neighbours.where(breaks.classes, is_safe))
