"""BPE whose first symbols are bytes, apart from the merges that are sure to happen."""

from collections.abc import Set

import cython
from cython.cimports.tokenry.engine.pipeline.models.base import may_give
from cython.cimports.tokenry.engine.pipeline.models.bpe import BPE, Unknown
from cython.cimports.tokenry.engine.pipeline.models.sure_merges import (
    NO_BYTE,
    ROW,
    BytePairs,
    SureMerges,
    SureToken,
    SureTokens,
)
from cython.cimports.tokenry.engine.pipeline.workspace import Pieces, Workspace
from cython.cimports.tokenry.native.buffer import room
from cython.cimports.tokenry.native.memory import select
from cython.cimports.tokenry.native.merging import Symbols, add_symbol
from cython.cimports.tokenry.native.strings import Strings, string_at
from cython.cimports.tokenry.native.types import i32, isize, u8, u32, u32p
from cython.cimports.tokenry.native.utf8 import first_byte, utf8_size, write_utf8

from tokenry.engine.cuts.cjk import CjkCuts, between_tokens, outer_letters, with_outer_letters
from tokenry.engine.cuts.description import Cuts
from tokenry.engine.cuts.neighbours import NeighbourCuts
from tokenry.engine.pipeline.models.sure_merges import single_letters
from tokenry.native.merges import MergeList
from tokenry.spec import models
from tokenry.spec.alphabet import BYTE_ALPHABET


@cython.final
@cython.cclass
class ByteBPE(BPE):
    cjk_cuts: CjkCuts
    ids: i32[256]  # of each byte, or -1
    ordinary: i32[256]  # the same, with -1 for a special token too
    sure: SureMerges

    def __init__(self, spec: models.BPE, special: Set[int]) -> None:
        super().__init__(spec, special)
        tokens: Strings = Strings(spec.tokens, BYTE_ALPHABET)
        self.ids = [-1] * 256
        id: isize
        for id in range(tokens.count):
            if string_at(tokens, id).size == 1:
                self.ids[string_at(tokens, id).data[0]] = id
        self.ordinary = [-1 if one in special else one for one in self.ids]
        self.sure = SureMerges()
        if not self.merges_special:
            self.sure.learn(
                tokens, MergeList(spec.merges), self.formed_whole(tokens, single_letters(tokens))
            )
        self.cjk_cuts = CjkCuts()
        if min(self.ordinary) >= 0:
            # A part of a piece must not be taken whole for a token that the merges would not make.
            doubtful = with_outer_letters(tokens) if spec.ignore_merges else []
            strays = {*doubtful} - {
                *self.formed_whole(tokens, [] if self.merges_special else doubtful)
            }
            self.cjk_cuts = between_tokens(tokens).without(outer_letters(tokens, strays))
        if spec.ignore_merges:
            self.take_whole(tokens)

    def cuts(self, later: Cuts) -> Cuts:
        return Cuts(NeighbourCuts.none(), cjk=self.cjk_cuts)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def add_symbols(self, work: Workspace, piece: Pieces) -> cython.int:
        chars: u32p = cython.cast(u32p, work.chars.data)
        if chars[piece.start] | chars[piece.end - 1] < 0x80 and self.add_ascii(work, piece):
            return 0
        letters: SureTokens = self.sure.letters
        byte_pairs: BytePairs = self.sure.byte_pairs
        end: isize = piece.end
        symbol: Symbols = cython.cast(Symbols, room(work.merger.symbols, _most_bytes(chars, piece)))
        before: u32 = NO_BYTE
        encoded = cython.declare(u8[4])
        at: isize
        index: isize
        for at in range(piece.start, end):
            c: u32 = chars[at]
            if c < 0x80 and self.ordinary[c] >= 0:
                symbol.id, symbol.start, symbol.end = self.ordinary[c], at, at + 1
                symbol += 1
                before = c
                continue
            size: isize = write_utf8(encoded, c)
            last: u32 = encoded[size - 1]
            after: u32 = first_byte(chars[at + 1]) if at + 1 < end else NO_BYTE
            least: u32 = min(
                byte_pairs[before * ROW + encoded[0]].head, byte_pairs[last * ROW + after].tail
            )
            before = last
            if c < 0x10000 and letters[c].last_rank < least:
                symbol.id, symbol.start, symbol.end = letters[c].id, at, at + 1
                symbol += 1
                continue
            for index in range(size):
                if self.ordinary[encoded[index]] < 0:
                    return self.add_checked(work, piece)
                symbol.id, symbol.start, symbol.end = self.ordinary[encoded[index]], at, at + 1
                symbol += 1
        work.merger.symbols.length = symbol - cython.cast(Symbols, work.merger.symbols.data)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def add_ascii(self, work: Workspace, piece: Pieces) -> cython.bint:
        """Add a symbol for each character, or for two whose merge is sure, with no branch on them.

        It returns False, and adds nothing, unless the piece is ASCII whose bytes are ordinary
        tokens. `union` finds that out afterwards: another character, or an id of -1 when shifted,
        sets a bit from 0x80 up. A pair is joined a turn late, when the next character is known.
        """
        chars: u32p = cython.cast(u32p, work.chars.data)
        byte_pairs: BytePairs = self.sure.byte_pairs
        end: isize = piece.end
        symbol: Symbols = cython.cast(Symbols, room(work.merger.symbols, end - piece.start + 1))
        c: u32 = chars[piece.start]
        symbol.id, symbol.start = self.ordinary[c], piece.start
        union: u32 = symbol.id >> 24
        head: u32 = -1
        pair: SureToken = SureToken(
            id=0, last_rank=-1
        )  # the last two symbols, unless the first is taken
        at: isize
        for at in range(piece.start + 1, end):
            adjacent: BytePairs = byte_pairs + c * ROW + cython.cast(u8, chars[at])
            c = cython.cast(u8, chars[at])
            symbol = _end_symbol(symbol, pair, adjacent.tail, at) + 1
            symbol.id, symbol.start = self.ordinary[c], at
            union |= chars[at] | symbol.id >> 24
            pair.id, pair.last_rank = adjacent.pair.id, adjacent.pair.last_rank
            pair.last_rank = select(pair.last_rank >= head, -1, pair.last_rank)
            head = adjacent.head
        symbol = _end_symbol(symbol, pair, -1, end) + 1
        if union >= 0x80:
            return False
        work.merger.symbols.length = symbol - cython.cast(Symbols, work.merger.symbols.data)
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def add_checked(self, work: Workspace, piece: Pieces) -> cython.int:
        """For a piece with a byte that has no token, or a control token."""
        run: Unknown = Unknown(start=0, end=0)
        encoded = cython.declare(u8[4])
        at: isize
        index: isize
        for at in range(piece.start, piece.end):
            for index in range(write_utf8(encoded, cython.cast(u32p, work.chars.data)[at])):
                if may_give(self, work, piece, self.ids[encoded[index]]):
                    self.end_unknown(work, cython.address(run))
                    add_symbol(work.merger, self.ids[encoded[index]], at, at + 1)
                else:
                    self.add_unknown(work, piece, cython.address(run), at)
        return self.end_unknown(work, cython.address(run))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _end_symbol(last: Symbols, pair: SureToken, tail: u32, end: isize) -> Symbols:
    """Join the last two symbols if their `pair` ranks below `tail`. Returns the new last."""
    joins: isize = pair.last_rank < tail
    id: u32 = select(joins, pair.id, last.id)
    last -= joins
    last.id, last.end = id, end
    return last


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _most_bytes(chars: u32p, piece: Pieces) -> isize:
    """At least the size of a piece's UTF-8. It is exact for a long piece, to spare memory."""
    if piece.end - piece.start < 1000:
        return 4 * (piece.end - piece.start)
    size: isize = 0
    at: isize
    for at in range(piece.start, piece.end):
        size += utf8_size(chars[at])
    return size
