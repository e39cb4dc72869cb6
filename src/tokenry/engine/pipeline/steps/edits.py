"""Rewriting the ends of a piece, or the matches of a pattern in it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

import cython
from cython.cimports.tokenry.engine.pipeline.steps.base import Rewriter, code_points
from cython.cimports.tokenry.engine.pipeline.workspace import Pieces, Spans, Workspace, find_matches
from cython.cimports.tokenry.native.buffer import Buffer, byte_at, sparse_table
from cython.cimports.tokenry.native.matcher import Matcher, Matches
from cython.cimports.tokenry.native.types import isize, u32, u32p

if TYPE_CHECKING:
    from tokenry.patterns import Automaton, Backtracker


@cython.final
@cython.auto_pickle(True)
@cython.cclass
class Strip(Rewriter):
    """Removes the characters in a table from the start or the end of a segment."""

    strips: Buffer
    left: cython.bint
    right: cython.bint

    def __init__(self, table: bytes, *, left: bool = False, right: bool = False) -> None:
        self.strips = sparse_table(table)
        self.left, self.right = left, right

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def rewrite(self, work: Workspace, piece: Pieces) -> cython.int:
        chars: u32p = cython.cast(u32p, work.chars.data)
        start: isize = piece.start
        end: isize = piece.end
        while self.left and piece.at_start and start < end and byte_at(self.strips, chars[start]):
            start += 1
        while self.right and start < end and byte_at(self.strips, chars[end - 1]):
            end -= 1
        return work.keep(start, end)


@cython.final
@cython.auto_pickle(True)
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


@cython.final
@cython.auto_pickle(True)
@cython.cclass
class EnsurePrefix(Rewriter):
    """Puts a character before each piece that lacks it, or only before the document's first.

    If it `doubles`, a piece that starts with the character gets another.
    """

    prefix: u32
    doubles: cython.bint

    def __init__(
        self, prefix: str, scope: Literal["always", "first"] = "always", doubles: bool = False
    ) -> None:
        self.prefix, self.doubles = ord(prefix), doubles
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
            and (self.doubles or cython.cast(u32p, work.chars.data)[piece.start] != self.prefix)
            and (not self.needs_origin or cython.cast(Spans, work.spans.data)[piece.start].origin)
        ):
            work.put_all(cython.address(self.prefix), 1, piece.start)
        return work.keep(piece.start, piece.end)


@cython.final
@cython.auto_pickle(True)
@cython.cclass
class Replace(Rewriter):
    """Replaces each match. As in the reference, `content` comes from the match's last character."""

    matcher: Matcher
    chars: Buffer

    def __init__(self, pattern: Automaton | Backtracker, content: str) -> None:
        self.matcher = Matcher(pattern)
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
