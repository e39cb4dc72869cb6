"""BPE whose first symbols are bytes, or the tokens that have a head start."""

from collections.abc import Set

import cython
from cython.cimports.tokenry.engine.buffer import room
from cython.cimports.tokenry.engine.models.base import may_give
from cython.cimports.tokenry.engine.models.bpe import BPE, Unknown
from cython.cimports.tokenry.engine.models.head_starts import (
    NO_BYTE,
    ROW,
    HeadStarts,
    Joints,
    Start,
    Starts,
)
from cython.cimports.tokenry.engine.models.lexicon import Lexicon
from cython.cimports.tokenry.engine.models.merging import Symbols, add_symbol
from cython.cimports.tokenry.engine.models.texts import Texts, text_of
from cython.cimports.tokenry.engine.native import i32, isize, u8, u32, u32p
from cython.cimports.tokenry.engine.utf8 import first_byte, utf8_size, write_utf8
from cython.cimports.tokenry.engine.work import Pieces, Work

from tokenry.engine.fragments import between_tokens, outer_letters, with_outer_letters
from tokenry.engine.models.head_starts import single_letters
from tokenry.spec import models


@cython.final
@cython.cclass
class ByteBPE(BPE):
    own_fragments = cython.declare(object, visibility="readonly")  # None if bytes can go missing
    ids: i32[256]
    ordinary: i32[256]  # the same, but for control tokens
    starts: HeadStarts

    def __init__(self, spec: models.BPE, special: Set[int]) -> None:
        super().__init__(spec, special)
        texts: Texts = Texts(spec.tokens, spelled=True)
        self.ids = [-1] * 256
        id: isize
        for id in range(texts.count):
            if text_of(texts, id).size == 1:
                self.ids[text_of(texts, id).data[0]] = id
        self.ordinary = [-1 if one in special else one for one in self.ids]
        self.starts = HeadStarts()
        if not self.guarded:
            self.starts.learn(texts, spec.merges, self.survey(texts, single_letters(texts)))
        if min(self.ordinary) >= 0:
            # No fragment may be taken for a token that the merges would not make of it.
            doubtful = with_outer_letters(texts) if spec.ignore_merges else []
            strays = {*doubtful} - {*self.survey(texts, [] if self.guarded else doubtful)}
            self.own_fragments = between_tokens(texts).without(outer_letters(texts, strays))
        if spec.ignore_merges:
            self.lexicon = Lexicon(texts, special)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def spell(self, work: Work, piece: Pieces) -> cython.int:
        chars: u32p = cython.cast(u32p, work.chars.data)
        if chars[piece.start] | chars[piece.end - 1] < 0x80 and self.spell_ascii(work, piece):
            return 0
        letters: Starts = self.starts.letters
        joints: Joints = self.starts.joints
        end: isize = piece.end
        symbol: Symbols = cython.cast(Symbols, room(work.symbols, _most_bytes(chars, piece)))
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
                joints[before * ROW + encoded[0]].head, joints[last * ROW + after].tail
            )
            before = last
            if c < 0x10000 and letters[c].peak < least:
                symbol.id, symbol.start, symbol.end = letters[c].id, at, at + 1
                symbol += 1
                continue
            for index in range(size):
                if self.ordinary[encoded[index]] < 0:
                    return self.spell_with_care(work, piece)
                symbol.id, symbol.start, symbol.end = self.ordinary[encoded[index]], at, at + 1
                symbol += 1
        work.symbols.length = symbol - cython.cast(Symbols, work.symbols.data)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def spell_ascii(self, work: Work, piece: Pieces) -> cython.bint:
        """False for a piece that is not all ordinary ASCII. No branch depends on the text."""
        chars: u32p = cython.cast(u32p, work.chars.data)
        joints: Joints = self.starts.joints
        end: isize = piece.end
        symbol: Symbols = cython.cast(Symbols, room(work.symbols, end - piece.start + 1))
        c: u32 = chars[piece.start]
        symbol.id, symbol.start = self.ordinary[c], piece.start
        union: u32 = symbol.id >> 24
        head: u32 = -1
        pair: Start = Start(id=0, peak=-1)  # the last two symbols, unless the first is taken
        at: isize
        for at in range(piece.start + 1, end):
            joint: Joints = joints + c * ROW + cython.cast(u8, chars[at])
            c = cython.cast(u8, chars[at])
            symbol = _end_symbol(symbol, pair, joint.tail, at) + 1
            symbol.id, symbol.start = self.ordinary[c], at
            union |= chars[at] | symbol.id >> 24
            pair.id, pair.peak = joint.pair.id, joint.pair.peak
            pair.peak |= -cython.cast(u32, pair.peak >= head)
            head = joint.head
        symbol = _end_symbol(symbol, pair, -1, end) + 1
        if union >= 0x80:
            return False
        work.symbols.length = symbol - cython.cast(Symbols, work.symbols.data)
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def spell_with_care(self, work: Work, piece: Pieces) -> cython.int:
        """For a piece with a byte that has no token, or a control token."""
        run: Unknown = Unknown(start=0, end=0)
        encoded = cython.declare(u8[4])
        at: isize
        index: isize
        for at in range(piece.start, piece.end):
            for index in range(write_utf8(encoded, cython.cast(u32p, work.chars.data)[at])):
                if may_give(self, work, piece, self.ids[encoded[index]]):
                    self.end_unknown(work, cython.address(run))
                    add_symbol(work, self.ids[encoded[index]], at, at + 1)
                else:
                    self.add_unknown(work, piece, cython.address(run), at)
        return self.end_unknown(work, cython.address(run))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _end_symbol(last: Symbols, pair: Start, tail: u32, end: isize) -> Symbols:
    """Join the last two symbols if their `pair` ranks below `tail`. Returns the new last."""
    joins: isize = pair.peak < tail
    id: u32 = last.id ^ (last.id ^ pair.id) & -cython.cast(u32, joins)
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
