"""What a step is, and the two kinds that come before the model."""

import cython
from cython.cimports.tokenry.engine.pipeline.workspace import TEXT, Pieces, Workspace, add_piece
from cython.cimports.tokenry.native.buffer import Buffer, take
from cython.cimports.tokenry.native.types import isize, u32p


@cython.cclass
class Step:
    """One pass of the plain pipeline over a batch. A step is immutable; its state is the Workspace.

    A step that `needs_origin` must know which characters come from the start of the document.
    Steps are kept in the cache folder as pickles, so they hold Buffers and no pointers.
    """

    def run(self, work: Workspace) -> cython.int:
        raise NotImplementedError


@cython.cclass
class Rewriter(Step):
    """Changes the characters of each piece that is still text."""

    def touches(self, work: Workspace) -> cython.bint:
        """False if a quick look shows that nothing in the batch would change."""
        return True

    def rewrite(self, work: Workspace, piece: Pieces) -> cython.int:
        raise NotImplementedError

    def run(self, work: Workspace) -> cython.int:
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

    def split(self, work: Workspace, piece: Pieces) -> cython.int:
        raise NotImplementedError

    def run(self, work: Workspace) -> cython.int:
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
