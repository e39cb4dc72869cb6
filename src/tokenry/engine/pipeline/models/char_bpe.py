"""BPE whose first symbols are characters."""

from collections.abc import Set

import cython
from cython.cimports.tokenry.engine.pipeline.models.base import may_give
from cython.cimports.tokenry.engine.pipeline.models.bpe import BPE, Unknown
from cython.cimports.tokenry.engine.pipeline.workspace import Pieces, Workspace
from cython.cimports.tokenry.native.buffer import Buffer
from cython.cimports.tokenry.native.merging import add_symbol
from cython.cimports.tokenry.native.strings import Strings
from cython.cimports.tokenry.native.types import i32, isize, u8, u32, u32p
from cython.cimports.tokenry.native.utf8 import write_utf8

from tokenry.engine.cuts.description import Cuts
from tokenry.engine.cuts.neighbours import NeighbourCuts, table_of
from tokenry.spec import models

# A character has a symbol for each place that it can have in a piece.
INNER = cython.declare(cython.const[cython.int], 1)
LAST = cython.declare(cython.const[cython.int], 2)


@cython.final
@cython.cclass
class CharBPE(BPE):
    spec: models.BPE
    special: Set[int]
    letters: Buffer  # four ids a character, up to the last that has one
    prefix: Buffer
    suffix: Buffer

    def __init__(self, spec: models.BPE, special: Set[int]) -> None:
        super().__init__(spec, special)
        self.spec, self.special = spec, special
        self.prefix, self.suffix = _utf8(spec.prefix), _utf8(spec.suffix)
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

    def cuts(self, later: Cuts) -> Cuts:
        """Inside a piece, no merge can join two letters that are neighbours in no token."""
        spec = self.spec
        stand_ins = {self.unk, *self.byte_ids}
        if spec.prefix or spec.suffix or spec.ignore_merges or self.merges_any(spec, stand_ins):
            return Cuts(NeighbourCuts.none())
        cuts = NeighbourCuts.everywhere().forbid_inside(filter(None, spec.tokens))
        if min(self.byte_ids) >= 0:
            return Cuts(cuts)
        letters = [
            t for id, t in enumerate(spec.tokens) if t and len(t) == 1 and id not in self.special
        ]
        # Unknown characters may fuse, so only known ones can stand beside a cut.
        return Cuts(
            cuts.where(table_of(letters), lambda a, b, left, right: a and b and not left & right)
        )


@cython.cfunc
def _utf8(text: str) -> Buffer:
    buffer: Buffer = Buffer(1)
    encoded = text.encode()
    buffer.append(cython.cast(cython.p_char, encoded), len(encoded))
    return buffer
