"""Rewriting by the rules of a SentencePiece character map, as each reference applies them."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython
from cython.cimports.tokenry.engine.pipeline.steps.base import Rewriter
from cython.cimports.tokenry.engine.pipeline.steps.charsmap import Charsmap, Rule
from cython.cimports.tokenry.engine.pipeline.workspace import (
    Pieces,
    Spans,
    Workspace,
    find_matches,
    put,
)
from cython.cimports.tokenry.native.buffer import Buffer, byte_at, sparse_table
from cython.cimports.tokenry.native.interrupts import check_interrupt
from cython.cimports.tokenry.native.matcher import Matcher, Matches
from cython.cimports.tokenry.native.trie import Cursor, Trie, descend
from cython.cimports.tokenry.native.types import isize, u8, u32, u32p
from cython.cimports.tokenry.native.utf8 import read_utf8, utf8_size

if TYPE_CHECKING:
    from tokenry.patterns import Automaton


# `tokenizers` looks a grapheme up as a whole only if it has at most this many bytes.
GRAPHEME_BYTES = 5
_GRAPHEME_BYTES = cython.declare(isize, GRAPHEME_BYTES)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _apply(work: Workspace, rule: Rule, start: isize, end: isize) -> cython.int:
    """Write a rule's image, which comes from all of these characters."""
    c: u32 = 0
    while rule.image[0]:
        rule.image += read_utf8(rule.image, 4, cython.address(c))
        put(work, c, start)
        if work.tracks:
            span: Spans = cython.cast(Spans, work.next_spans.data) + work.next_spans.length - 1
            span.end = cython.cast(Spans, work.spans.data)[end - 1].end
    return 0


@cython.final
@cython.auto_pickle(True)
@cython.cclass
class LongestRules(Rewriter):
    """As `sentencepiece`: at each place the longest key wins, but a `verbatim` one comes first."""

    map: Charsmap
    symbols: Trie

    def __init__(self, map: Charsmap, verbatim: tuple[str, ...]) -> None:
        self.map, self.symbols = map, Trie(verbatim)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def rewrite(self, work: Workspace, piece: Pieces) -> cython.int:
        chars: u32p = cython.cast(u32p, work.chars.data)
        kept: isize = piece.start  # what lies before it is written
        start: isize = piece.start
        while start < piece.end:
            cursor: Cursor = self.symbols.root
            end: isize = start
            at: isize = start
            while at < piece.end and descend(self.symbols, cython.address(cursor), chars[at]):
                at += 1
                if cursor.value >= 0:
                    end = at
            following: u32 = chars[start + 1] if start + 1 < piece.end else 0
            if (
                end == start
                and chars[start] | following < 0x80
                and not byte_at(self.map.needs_look, chars[start])
            ):
                end += 1
            elif end == start:
                rule: Rule = self.map.match(chars + start, piece.end - start, False)
                end += max(rule.length, 1)
                if rule.length:
                    work.keep(kept, start)
                    _apply(work, rule, start, end)
                    kept = end
            check_interrupt(work, 1)
            start = end
        return work.keep(kept, piece.end)


@cython.final
@cython.auto_pickle(True)
@cython.cclass
class GraphemeRules(Rewriter):
    """As `tokenizers`: the shortest key that starts a short grapheme replaces all of it.

    Other graphemes are looked up a character at a time.
    """

    map: Charsmap
    closers: Buffer  # by character: whether it ends a key
    graphemes: Matcher

    def __init__(self, map: Charsmap, closers: bytes, graphemes: Automaton) -> None:
        self.map, self.closers, self.graphemes = map, sparse_table(closers), Matcher(graphemes)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def rewrite(self, work: Workspace, piece: Pieces) -> cython.int:
        chars: u32p = cython.cast(u32p, work.chars.data)
        closed: u8 = False
        at: isize
        for at in range(piece.start, piece.end):
            closed |= byte_at(self.closers, chars[at])
        if not closed:
            return work.keep(piece.start, piece.end)
        first: isize = work.next_chars.length
        graphemes: Matches = find_matches(work, self.graphemes, piece, False)
        index: isize
        for index in range(work.search.matches.length):
            check_interrupt(work, 1)
            if not self.replace(work, graphemes[index].start, graphemes[index].end):
                for at in range(graphemes[index].start, graphemes[index].end):
                    if not self.replace(work, at, at + 1):
                        put(work, chars[at], at)
        if work.tracks and work.next_chars.length > first:
            # The reference forgets characters that it removed from the start.
            origin: cython.bint = cython.cast(Spans, work.spans.data)[piece.start].origin
            cython.cast(Spans, work.next_spans.data)[first].origin = origin
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def replace(self, work: Workspace, start: isize, end: isize) -> cython.bint:
        chars: u32p = cython.cast(u32p, work.chars.data)
        size: isize = 0
        closed: u8 = False
        at: isize
        for at in range(start, end):
            size += utf8_size(chars[at])
            closed |= byte_at(self.closers, chars[at])
        if size > _GRAPHEME_BYTES or not closed:
            return False
        rule: Rule = self.map.match(chars + start, end - start, True)
        if rule.length:
            _apply(work, rule, start, end)
        return rule.length > 0
