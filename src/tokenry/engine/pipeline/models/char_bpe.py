"""BPE whose first symbols are characters."""

from __future__ import annotations

from collections.abc import Set
from typing import TYPE_CHECKING

import cython
from cython.cimports.tokenry.engine.pipeline.models.base import may_give
from cython.cimports.tokenry.engine.pipeline.models.bpe import BPE, Unknown
from cython.cimports.tokenry.engine.pipeline.workspace import Pieces, Workspace
from cython.cimports.tokenry.native.buffer import Buffer
from cython.cimports.tokenry.native.merging import add_symbol
from cython.cimports.tokenry.native.strings import Strings
from cython.cimports.tokenry.native.types import i32, isize, u8, u32, u32p
from cython.cimports.tokenry.native.utf8 import write_utf8

if TYPE_CHECKING:
    from tokenry.spec import models


# A character has a symbol for each place that it can have in a piece.
INNER = cython.declare(cython.const[cython.int], 1)
LAST = cython.declare(cython.const[cython.int], 2)


@cython.final
@cython.auto_pickle(True)
@cython.cclass
class CharBPE(BPE):
    letters: Buffer  # four ids a character, up to the last that has one
    prefix: Buffer
    suffix: Buffer

    def __init__(self, spec: models.BPE, special: Set[int]) -> None:
        super().__init__(spec, special)
        self.prefix, self.suffix = (
            Buffer.holding(spec.prefix.encode()),
            Buffer.holding(spec.suffix.encode()),
        )
        found = {}
        form: isize
        for form in range(4):
            prefix = spec.prefix if form & INNER else ""
            suffix = spec.suffix if form & LAST else ""
            size: isize = len(prefix) + 1 + len(suffix)
            for id, token in enumerate(spec.tokens):
                if (
                    token
                    and len(token) == size
                    and token.startswith(prefix)
                    and token.endswith(suffix)
                ):
                    found[4 * ord(token[len(prefix)]) + form] = id
        self.letters = Buffer(16)
        self.letters.fill(max(found, default=0) // 4 + 2, 0xFF)
        for place, id in found.items():
            cython.cast(cython.pointer[i32], self.letters.data)[place] = id
        if spec.ignore_merges:
            self.take_whole(Strings(spec.tokens), [id for id, t in enumerate(spec.tokens) if t])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def add_symbols(self, work: Workspace, piece: Pieces) -> cython.int:
        chars: u32p = cython.cast(u32p, work.chars.data)
        letters: cython.pointer[i32] = cython.cast(cython.pointer[i32], self.letters.data)
        run: Unknown = Unknown(start=0, end=0)
        at: isize
        for at in range(piece.start, piece.end):
            form: cython.int = INNER * (at > piece.start) + LAST * (at == piece.end - 1)
            id: i32 = letters[4 * min(chars[at], self.letters.length - 1) + form]
            if may_give(self, work, piece, id):
                if run.end:
                    self.end_unknown(work, cython.address(run))
                add_symbol(work.merger, id, at, at + 1)
            elif not self.fall_back(work, chars[at], form, at):
                self.add_unknown(work, piece, cython.address(run), at)
        return self.end_unknown(work, cython.address(run))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def fall_back(self, work: Workspace, c: u32, form: cython.int, at: isize) -> cython.bint:
        """Add a symbol for each byte, if all have one. The reference includes the affixes."""
        encoded = cython.declare(u8[4])
        size: isize = write_utf8(encoded, c)
        before: isize = work.merger.symbols.length
        if (
            (not form & INNER or self.add_bytes(work, self.prefix.data, self.prefix.length, at))
            and self.add_bytes(work, encoded, size, at)
            and (not form & LAST or self.add_bytes(work, self.suffix.data, self.suffix.length, at))
        ):
            return True
        work.merger.symbols.length = before
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def add_bytes(
        self, work: Workspace, data: cython.p_void, size: isize, at: isize
    ) -> cython.bint:
        index: isize
        for index in range(size):
            id: i32 = self.byte_ids[cython.cast(cython.p_uchar, data)[index]]
            if id < 0:
                return False
            add_symbol(work.merger, id, at, at + 1)
        return True
