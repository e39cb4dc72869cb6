"""Makes Chinese and Japanese cacheable, whose pieces are clauses that seldom repeat.

No merge can join two characters that are neighbours in no token, so byte-level BPE may be cut there
into fragments, which do repeat. The fragments go through a fast path of their own, whose pipeline
is just the model.
"""

import cython
from cython.cimports.tokenry.engine.buffer import Buffer, push
from cython.cimports.tokenry.engine.cache import Cache
from cython.cimports.tokenry.engine.native import isize, u8p, u32, u32p
from cython.cimports.tokenry.engine.pipeline import Pipeline
from cython.cimports.tokenry.engine.scanner import Scanner, Source, Sources
from cython.cimports.tokenry.engine.steps.base import Step
from cython.cimports.tokenry.engine.utf8 import is_continuation, read_utf8
from cython.cimports.tokenry.engine.work import ENCODED, TEXT, Pieces, Work, taint
from cython.cimports.tokenry.engine.worker import Worker

from tokenry.engine.cuts import Cuts
from tokenry.engine.sides import COVERED

# Kana and the common ideographs, whose UTF-8 starts with a byte from E3 to E9.
FIRST = cython.declare(cython.const[u32], 0x3000)
END = cython.declare(cython.const[u32], 0xA000)
# They are too many for a class each, so they share. A left class fixes the character's last byte,
# and a right class its first, since a token may hold only that much of it.
LEFT_CLASSES = cython.declare(cython.const[u32], 192)
RIGHT_CLASSES = cython.declare(cython.const[u32], 36)  # for each first byte


def fragment_cuts(texts: list[bytes | None]) -> Cuts:
    """The places that none of these tokens can span."""
    left, right = bytearray(COVERED), bytearray(COVERED)
    a: u32 = 0
    b: u32 = 0
    for a in range(FIRST, END):
        left[a], right[a] = _left_class(a), _right_class(a)
    conflicts = [0] * (1 + LEFT_CLASSES)
    one: object = 1  # a Python int, which any shift fits
    at: isize
    for text in filter(None, texts):
        data: u8p = text
        size: isize = len(text)
        for at in range(1, size):
            if not (0xE3 <= data[at] <= 0xE9 and is_continuation(data[at - 1])):
                continue
            if read_utf8(data + at, size - at, cython.address(b)) == 3:
                bits = one << _right_class(b)
            else:
                bits = (one << RIGHT_CLASSES) - 1 << 1 + (data[at] - 0xE3) * RIGHT_CLASSES
            if at < 3:
                for a in range(data[at - 1] & 0x3F, LEFT_CLASSES, 64):
                    conflicts[_left_class(a)] |= bits
            elif read_utf8(data + at - 3, 3, cython.address(a)) == 3 and FIRST <= a < END:
                conflicts[_left_class(a)] |= bits
    return Cuts.by_class(bytes(left), bytes(right), conflicts)


@cython.cfunc
def _left_class(c: u32) -> u32:
    return 1 + c % LEFT_CLASSES


@cython.cfunc
def _right_class(c: u32) -> u32:
    return 1 + ((c - FIRST) >> 12) * RIGHT_CLASSES + c % 0x1000 % RIGHT_CLASSES


@cython.final
@cython.cclass
class Fragments(Step):
    """Encodes each piece that has such a cut, ahead of the model. It cannot be a token itself."""

    pipeline: Pipeline
    scanner: Scanner

    def __init__(self, model: Step, cuts: Cuts) -> None:
        self.pipeline, self.scanner = Pipeline([model]), Scanner(cuts)

    def equip(self, work: Work, cache_bits: int) -> None:
        inner: Worker = Worker(self.pipeline, self.scanner, Cache(cache_bits), False)
        inner.work.in_fragments = True
        work.inner, work.encoded, work.encoded_ends = inner, inner.output, inner.ends
        work.sources = Buffer(cython.sizeof(Source))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def run(self, work: Work) -> cython.int:
        chars: u32p = cython.cast(u32p, work.chars.data)
        work.sources.length = work.encoded.length = work.encoded_ends.length = 0
        index: isize
        for index in range(work.pieces.length):
            piece: Pieces = cython.cast(Pieces, work.pieces.data) + index
            if piece.token == TEXT and self.has_cut(chars, piece.start, piece.end):
                cython.cast(Sources, push(work.sources))[0] = Source(
                    chars + piece.start, piece.end - piece.start, 4, True, False, True
                )
                piece.token = ENCODED
                taint(work, piece)  # not worth keeping
        if not work.sources.length:
            return 0
        cython.cast(Worker, work.inner).work.gate = work.gate
        sources: Sources = cython.cast(Sources, work.sources.data)
        return cython.cast(Worker, work.inner).encode(sources, work.sources.length)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def has_cut(self, chars: u32p, start: isize, end: isize) -> cython.bint:
        """Looks only at the ideographs that end the piece, which is quick for other scripts."""
        while end - start >= 2 and FIRST <= chars[end - 1] < END and chars[end - 2] < END:
            row: u32 = self.scanner.glyphs[chars[end - 2]].row
            if self.scanner.safe[row | self.scanner.glyphs[chars[end - 1]].right]:
                return True
            end -= 1
        return False
