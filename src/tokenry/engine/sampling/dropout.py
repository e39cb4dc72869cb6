"""BPE dropout (Provilkov et al. 2020): at each step, every merge may be passed over."""

import cython
from cython.cimports.tokenry.engine.pipeline.models.base import Model, may_give
from cython.cimports.tokenry.engine.pipeline.workspace import Pieces, Workspace, emit
from cython.cimports.tokenry.engine.sampling.base import Draw, RandomModel, roll
from cython.cimports.tokenry.native.buffer import push
from cython.cimports.tokenry.native.interrupts import check_interrupt
from cython.cimports.tokenry.native.merging import (
    Rows,
    add_symbol,
    end_row,
    merge_best,
    restore,
    skip_best,
)
from cython.cimports.tokenry.native.pair_table import PairTable
from cython.cimports.tokenry.native.types import isize, u32, u32p, u64p
from msgspec.structs import replace

from tokenry.engine.compiling.lowering import lower
from tokenry.native.merges import MergeList
from tokenry.spec import Spec, models


@cython.final
@cython.cclass
class Dropout(RandomModel):
    """`rate` is the chance of passing a merge over; without `retries`, that is final."""

    unmerged: Model  # the same model with no merges, which gives the first symbols
    pairs: PairTable

    def __init__(self, spec: Spec, model: models.BPE) -> None:
        unmerged = replace(model, merges=b"", ignore_merges=False)
        *steps, self.unmerged = lower(replace(spec, model=unmerged)).steps()
        super().__init__(model, False, steps)
        self.pairs = PairTable(MergeList(model.merges))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def prepare(self, work: Workspace) -> cython.int:
        return self.unmerged.prepare(work)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def draw(self, work: Workspace, piece: Pieces, draw: Draw) -> cython.int:
        first: isize = work.output.length
        self.unmerged.encode(work, piece)
        draw.merger.clear()
        at: isize
        for at in range(first, work.output.length):
            add_symbol(draw.merger, cython.cast(u32p, work.output.data)[at], 0, 0)
        end_row(draw.merger)
        draw.merger.start(self.pairs, work)
        row: Rows = cython.cast(Rows, draw.merger.rows.data)
        self.merge_some(work, piece, row, draw)
        work.output.length, at = first, 1
        while at < row.count - 1:
            emit(work, row.symbols[at].id, piece.start, piece.end)
            at = row.symbols[at].next
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def merge_some(self, work: Workspace, piece: Pieces, row: Rows, draw: Draw) -> cython.int:
        """`draw.passed` lists the places that were passed over since the last merge."""
        draw.passed.length = 0
        while row.can_merge:
            check_interrupt(work, 4)
            place: u32 = row.place
            if not may_give(self, work, piece, row.symbols[place].merge.joined):
                skip_best(self.pairs, row)
            elif roll(draw) < draw.rate:
                cython.cast(u64p, push(draw.passed))[0] = place
                skip_best(self.pairs, row)
            else:
                while draw.retries and draw.passed.length:
                    draw.passed.length -= 1
                    restore(
                        self.pairs, row, cython.cast(u64p, draw.passed.data)[draw.passed.length]
                    )
                row.place = place
                merge_best(self.pairs, row)
        return 0
