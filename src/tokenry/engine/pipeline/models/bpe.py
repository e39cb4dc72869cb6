"""BPE: a piece is found whole in the vocabulary, or becomes a row of symbols that are merged."""

from __future__ import annotations

from collections.abc import Sequence, Set
from typing import TYPE_CHECKING

import cython
from cython.cimports.tokenry.engine.pipeline.models.base import Model, may_give
from cython.cimports.tokenry.engine.pipeline.models.bpe import Unknown
from cython.cimports.tokenry.engine.pipeline.workspace import (
    TEXT,
    Pieces,
    Workspace,
    emit,
    note_options_used,
)
from cython.cimports.tokenry.native.buffer import Buffer, room
from cython.cimports.tokenry.native.interrupts import check_interrupt
from cython.cimports.tokenry.native.merges import Merge, MergeList
from cython.cimports.tokenry.native.merging import Rows, Symbols, add_symbol, end_row
from cython.cimports.tokenry.native.pair_table import PairTable
from cython.cimports.tokenry.native.string_table import (
    MOST_QUERIES,
    Entries,
    Queries,
    Query,
    StringTable,
    digest,
    find,
    insert,
    prepare,
)
from cython.cimports.tokenry.native.strings import Strings, string_at
from cython.cimports.tokenry.native.types import isize, u8p, u32, u32p
from cython.cimports.tokenry.native.utf8 import encode_utf8

if TYPE_CHECKING:
    from tokenry.spec import models


@cython.cclass
class BPE(Model):
    """Subclasses say what the first symbols of a piece are."""

    def __init__(self, spec: models.BPE, special: Set[int]) -> None:
        super().__init__(spec, spec.byte_fallback)
        self.pairs = PairTable(MergeList(spec.merges))
        self.whole_tokens, self.longest = StringTable(), 0
        self.fuse_unk = spec.fuse_unk
        self.merges_special = self.merges_any(spec, special)

    def merges_any(self, spec: models.BPE, ids: Set[int]) -> bool:
        """Whether one of these ids is a part or the result of a merge."""
        memory: Buffer = Buffer(1)
        chosen: u8p = cython.cast(u8p, memory.fill(len(spec.tokens), 0))
        for id in ids:
            if 0 <= id < len(spec.tokens):
                chosen[id] = True
        merges: MergeList = MergeList(spec.merges)
        index: isize
        for index in range(merges.count):
            merge: Merge = merges.items[index]
            if chosen[merge.left] | chosen[merge.right] | chosen[merge.joined]:
                return True
        return False

    def take_whole(self, tokens: Strings, ids: Sequence[int]) -> None:
        """From now on, a piece that is the token of one of these ids skips the merges."""
        self.whole_tokens = StringTable(len(ids))
        query = cython.declare(Query)
        id: isize
        for id in ids:
            query.text, query.size = string_at(tokens, id).data, string_at(tokens, id).size
            digest(cython.address(query), self.whole_tokens.seed)
            insert(self.whole_tokens, cython.address(query)).value = id
            self.longest = max(self.longest, query.size)

    def add_symbols(self, work: Workspace, piece: Pieces) -> cython.int:
        """Add the first symbols of a piece."""
        raise NotImplementedError

    def add_unknown(
        self, work: Workspace, piece: Pieces, run: cython.pointer[Unknown], at: isize
    ) -> cython.int:
        if self.unk < 0:
            return self.unknown(work, piece, at, at + 1)
        if not self.fuse_unk:
            self.end_unknown(work, run)
        if not run.end:
            run.start = at
        run.end = at + 1
        return 0

    def end_unknown(self, work: Workspace, run: cython.pointer[Unknown]) -> cython.int:
        if run.end:
            add_symbol(work.merger, self.unk, run.start, run.end)
            run.end = 0
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def prepare(self, work: Workspace) -> cython.int:
        if self.longest:
            _find_whole_tokens(self, work)
        return self.merge_pieces(work)

    def merge_pieces(self, work: Workspace) -> cython.int:
        """Merge the symbols of every piece that is still text."""
        pieces: Pieces = cython.cast(Pieces, work.pieces.data)
        work.merger.clear()
        index: isize
        for index in range(work.pieces.length):
            piece: Pieces = pieces + index
            if piece.token == TEXT and piece.start < piece.end:
                check_interrupt(work, (piece.end - piece.start) // 4)
                self.add_symbols(work, piece)
                end_row(work.merger)
        work.next_row = 0
        if not work.merger.rows.length:
            return 0
        permissions: cython.p_const_uchar = work.permissions if self.merges_special else cython.NULL
        return work.merger.merge_all(self.pairs, permissions, work)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def encode(self, work: Workspace, piece: Pieces) -> cython.int:
        """Output the next of the rows that `prepare` has merged."""
        row: Rows = cython.cast(Rows, work.merger.rows.data) + work.next_row
        work.next_row += 1
        if row.met_special:
            note_options_used(work, piece)
        symbols: Symbols = row.symbols
        place: u32 = 1
        while place < row.count - 1:
            following: u32 = symbols[place].next
            emit(work, symbols[place].id, symbols[place].start, symbols[following - 1].end)
            place = following
        return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _find_whole_tokens(bpe: BPE, work: Workspace) -> cython.int:
    """Give its id to each piece that is a token. They are looked up many at a time."""
    chars: u32p = cython.cast(u32p, work.chars.data)
    pieces: Pieces = cython.cast(Pieces, work.pieces.data)
    text: u8p = cython.cast(u8p, room(work.utf8, 4 * work.chars.length))
    queries = cython.declare(Query[MOST_QUERIES])
    count: isize = 0
    index: isize
    at: isize
    for index in range(work.pieces.length):
        piece: Pieces = pieces + index
        if piece.token == TEXT and piece.end - piece.start <= bpe.longest:
            query: Queries = queries + count
            query.text, query.value = text, index
            query.size = encode_utf8(chars + piece.start, piece.end - piece.start, text)
            text, count = text + query.size, count + 1
        if count == MOST_QUERIES or index + 1 == work.pieces.length:
            prepare(bpe.whole_tokens, queries, count)
            for at in range(count):
                entry: Entries = find(bpe.whole_tokens, queries + at)
                if entry and may_give(bpe, work, pieces + queries[at].value, entry.value):
                    pieces[queries[at].value].token = entry.value
            count = 0
    return 0
