"""What a step is, and the two kinds that come before the model."""

import cython
from cython.cimports.tokenry.engine.buffer import Buffer, take
from cython.cimports.tokenry.engine.native import isize, u32p
from cython.cimports.tokenry.engine.work import TEXT, Pieces, Work, add_piece

from tokenry.engine.cuts import Cuts
from tokenry.engine.far_cuts import FarCuts
from tokenry.engine.fragments import Fragments


@cython.cclass
class Step:
    """One pass of the plain pipeline over a batch. A step is immutable; its state is the Work."""

    def run(self, work: Work) -> cython.int:
        raise NotImplementedError

    def cuts(self, later: Cuts) -> Cuts:
        """Where this step's input may be cut, given where the later steps allow its output to."""
        return Cuts.nowhere()

    def far_cuts(self, later: FarCuts) -> FarCuts:
        """The same for the cuts that look further."""
        return FarCuts()

    def fragments(self, later: Fragments) -> Fragments | None:
        """The same for the cuts inside pieces. None if the step allows none."""
        return None


@cython.cclass
class Rewriter(Step):
    """Changes the characters of each piece that is still text."""

    def touches(self, work: Work) -> cython.bint:
        """False if a quick look shows that nothing in the batch would change."""
        return True

    def rewrite(self, work: Work, piece: Pieces) -> cython.int:
        raise NotImplementedError

    def run(self, work: Work) -> cython.int:
        if not self.touches(work):
            return 0
        index: isize
        for index in range(work.pieces.length):
            piece: Pieces = cython.cast(Pieces, work.pieces.data) + index
            start: isize = work.next_chars.length
            if piece.token == TEXT:
                self.rewrite(work, piece)
            else:
                work.keep(piece.start, piece.end)
            piece.start, piece.end = start, work.next_chars.length
        take(work.chars, work.next_chars)
        take(work.spans, work.next_spans)
        return 0


@cython.cclass
class Splitter(Step):
    """Divides each piece that is still text."""

    def split(self, work: Work, piece: Pieces) -> cython.int:
        raise NotImplementedError

    def run(self, work: Work) -> cython.int:
        index: isize
        for index in range(work.pieces.length):
            piece: Pieces = cython.cast(Pieces, work.pieces.data) + index
            if piece.token != TEXT:
                add_piece(work, piece, piece.start, piece.end)
            elif piece.start < piece.end:
                self.split(work, piece)
        take(work.pieces, work.next_pieces)
        return 0


def code_points(text: str) -> Buffer:
    buffer: Buffer = Buffer(4)
    chars: u32p = cython.cast(u32p, buffer.fill(len(text), 0))
    index: isize
    for index in range(len(text)):
        chars[index] = ord(text[index])
    return buffer
