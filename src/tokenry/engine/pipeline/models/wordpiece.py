"""WordPiece, which takes the longest token at each place."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython
from cython.cimports.tokenry.engine.pipeline.models.base import Model, may_give
from cython.cimports.tokenry.engine.pipeline.workspace import Pieces, Workspace, emit
from cython.cimports.tokenry.native.trie import Cursor, Trie, descend
from cython.cimports.tokenry.native.types import i32, isize, u32p

if TYPE_CHECKING:
    from tokenry.spec.models import Vocabulary


@cython.final
@cython.auto_pickle(True)
@cython.cclass
class WordPiece(Model):
    trie: Trie
    inner: Cursor  # after the prefix that marks a token inside a word
    max_chars: isize

    def __init__(self, spec: Vocabulary, prefix: str, max_chars: int) -> None:
        super().__init__(spec)
        self.trie, self.max_chars = Trie(spec.tokens), max_chars
        self.inner = self.trie.root
        for character in prefix:
            if not descend(self.trie, cython.address(self.inner), ord(character)):
                self.inner.children = 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def encode(self, work: Workspace, piece: Pieces) -> cython.int:
        chars: u32p = cython.cast(u32p, work.chars.data)
        before: isize = work.output.length
        cursor: Cursor = self.trie.root
        start: isize = piece.start
        while start < piece.end and piece.end - piece.start <= self.max_chars:
            id: i32 = -1
            end: isize = start
            at: isize = start
            while at < piece.end and descend(self.trie, cython.address(cursor), chars[at]):
                at += 1
                if may_give(self, work, piece, cursor.value):
                    id, end = cursor.value, at
            if id < 0:
                break
            emit(work, id, start, end)
            start, cursor = end, self.inner
        if start == piece.end:
            return 0
        work.output.length = before
        if self.unk >= 0:
            return emit(work, self.unk, piece.start, piece.end)
        return self.unknown(work, piece, piece.start, piece.end)
