"""BPE dropout (Provilkov et al. 2020): at each step, every merge may be passed over."""

import sys

import cython
from cython.cimports.tokenry.engine.buffer import push
from cython.cimports.tokenry.engine.heap import add_key, take_least
from cython.cimports.tokenry.engine.models.base import Model, may_give
from cython.cimports.tokenry.engine.native import isize, u32, u32p, u64, u64p
from cython.cimports.tokenry.engine.sampling.base import Draw, RandomModel, roll
from cython.cimports.tokenry.engine.sampling.dropout import Merges, Symbol, Symbols
from cython.cimports.tokenry.engine.trie import Cursor, Trie, descend
from cython.cimports.tokenry.engine.work import Pieces, Work, pulse
from msgspec.structs import replace

from tokenry.engine.lowering import lower
from tokenry.errors import ArgumentError
from tokenry.spec import Spec, models


@cython.final
@cython.cclass
class Dropout(RandomModel):
    """`rate` is the chance of passing a merge over; without `retries`, that is final."""

    speller: Model  # the same model with no merges, which gives the first symbols
    packed: bytes
    merges: Merges
    pairs: Trie

    def __init__(self, spec: Spec, model: models.BPE) -> None:
        if len(model.tokens) > sys.maxunicode:
            raise ArgumentError(f"dropout takes a vocabulary of up to {sys.maxunicode:,} tokens")
        unmerged = replace(model, merges=b"", ignore_merges=False)
        *steps, self.speller = lower(replace(spec, model=unmerged)).steps()
        super().__init__(model, False, steps)
        self.packed = model.merges
        self.merges = cython.cast(Merges, cython.cast(cython.p_char, self.packed))
        ids = memoryview(self.packed).cast("I")
        self.pairs = Trie([chr(a) + chr(b) for a, b in zip(ids[::4], ids[1::4], strict=True)])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def prepare(self, work: Work) -> cython.int:
        return self.speller.prepare(work)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def draw(self, work: Work, piece: Pieces, draw: Draw) -> cython.int:
        first: isize = work.output.length
        self.speller.encode(work, piece)
        ids: u32p = cython.cast(u32p, work.output.data) + first
        count: isize = work.output.length - first
        symbols: Symbols = cython.cast(Symbols, draw.places.fill(count + 1, 0xFF))
        draw.choices.length = draw.passed.length = 0
        at: isize
        for at in range(count - 1, -1, -1):
            symbols[at] = Symbol(ids[at], -1, at - 1, at + 1)
            self.offer(work, piece, draw, at)
        self.merge_all(work, piece, draw)
        work.output.length, at = first, 0
        while at < count:
            cython.cast(u32p, push(work.output))[0] = symbols[at].id
            at = symbols[at].next
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def merge_all(self, work: Work, piece: Pieces, draw: Draw) -> cython.int:
        symbols: Symbols = cython.cast(Symbols, draw.places.data)
        while draw.choices.length:
            key: u64 = take_least(draw.choices)
            at: u32 = cython.cast(u32, key)
            if symbols[at].merge < 0 or self.merges[symbols[at].merge].rank != key >> 32:
                continue
            if roll(draw) < draw.rate:
                cython.cast(u64p, push(draw.passed))[0] = key
                continue
            while draw.retries and draw.passed.length:
                draw.passed.length -= 1
                add_key(draw.choices, cython.cast(u64p, draw.passed.data)[draw.passed.length])
            gone: Symbols = symbols + symbols[at].next
            symbols[at].id, symbols[at].next = self.merges[symbols[at].merge].joined, gone.next
            symbols[gone.next].previous, gone.merge = at, -1
            self.offer(work, piece, draw, at)
            if symbols[at].previous >= 0:
                self.offer(work, piece, draw, symbols[at].previous)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def offer(self, work: Work, piece: Pieces, draw: Draw, at: isize) -> cython.int:
        """Queue the merge of a symbol with the next, by rank and then by place."""
        symbols: Symbols = cython.cast(Symbols, draw.places.data)
        pulse(work, 1)
        symbols[at].merge = -1
        cursor: Cursor = self.pairs.root
        if (
            descend(self.pairs, cython.address(cursor), symbols[at].id)
            and descend(self.pairs, cython.address(cursor), symbols[symbols[at].next].id)
            and may_give(self, work, piece, self.merges[cursor.value].joined)
        ):
            symbols[at].merge = cursor.value
            add_key(draw.choices, cython.cast(u64, self.merges[cursor.value].rank) << 32 | at)
        return 0
