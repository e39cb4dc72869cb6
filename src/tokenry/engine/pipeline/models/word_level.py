"""WordLevel, which gives a piece the token that spells all of it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython
from cython.cimports.tokenry.engine.pipeline.models.base import Model, may_give
from cython.cimports.tokenry.engine.pipeline.workspace import Pieces, Workspace, emit
from cython.cimports.tokenry.native.buffer import room
from cython.cimports.tokenry.native.string_table import Entries, Query, StringTable, digest, find
from cython.cimports.tokenry.native.strings import Strings
from cython.cimports.tokenry.native.types import i32, isize, u8p, u32p
from cython.cimports.tokenry.native.utf8 import encode_utf8

if TYPE_CHECKING:
    from tokenry.spec.models import Vocabulary


@cython.final
@cython.auto_pickle(True)
@cython.cclass
class WordLevel(Model):
    ids: StringTable

    def __init__(self, spec: Vocabulary) -> None:
        super().__init__(spec)
        self.ids = StringTable(len(spec.tokens))
        self.ids.add_numbered(Strings(spec.tokens))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def encode(self, work: Workspace, piece: Pieces) -> cython.int:
        chars: u32p = cython.cast(u32p, work.chars.data) + piece.start
        count: isize = piece.end - piece.start
        text: u8p = cython.cast(u8p, room(work.utf8, 4 * count))
        query = cython.declare(Query)
        query.text, query.size = text, encode_utf8(chars, count, text)
        digest(cython.address(query), self.ids.seed)
        entry: Entries = find(self.ids, cython.address(query))
        id: i32 = cython.cast(i32, entry.value) if entry else -1
        if not may_give(self, work, piece, id):
            id = self.unk
        if id >= 0:
            return emit(work, id, piece.start, piece.end)
        return self.unknown(work, piece, piece.start, piece.end)
