"""The rows of a shard's two tables: where its documents end, and where they came from."""

from collections.abc import Sequence

import cython
from cython.cimports.tokenry.native.buffer import Buffer, room
from cython.cimports.tokenry.native.types import i64, i64p, isize

FEW = 32  # lines that are not worth giving up the GIL for


def shifted(ends: cython.const[i64][::1], tokens: i64) -> Buffer:  # type: ignore[valid-type]
    """Return the ends of a result's documents, in a shard that has `tokens` ids before them."""
    count: isize = len(ends) - 1  # the first is the zero at which the result starts
    bounds: Buffer = Buffer(8)
    at: isize
    with cython.nogil:
        target: i64p = cython.cast(i64p, room(bounds, count))
        for at in range(count):
            target[at] = ends[at + 1] + tokens
    bounds.length = count
    return bounds


@cython.final
@cython.cclass
class SourceRows:
    """Makes the rows that `sources` describes, as a shard's documents arrive."""

    documents = cython.declare(i64, visibility="readonly")  # so far
    rows: Buffer  # that have not been taken
    input: i64  # of the last document
    next_line: i64  # on which a document would go on with the last row's run

    def __init__(self) -> None:
        self.rows, self.input = Buffer(8), -1

    def add(self, input: i64, lines: Sequence[int]) -> None:
        """Add the documents that start on these lines of an input."""
        numbers: cython.const[i64][:]  # type: ignore[valid-type]
        at: isize
        if isinstance(lines, range) and lines:
            self.add_run(input, lines.start, len(lines))
        elif isinstance(lines, memoryview) and len(lines) > FEW:
            numbers = lines
            with cython.nogil:
                for at in range(numbers.shape[0]):
                    self.add_run(input, numbers[at], 1)
        else:
            for line in lines:
                self.add_run(input, line, 1)

    def take(self) -> Buffer:
        """Return the rows that were added since the last call."""
        rows, self.rows = self.rows, Buffer(8)
        return rows

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def add_run(self, input: i64, line: i64, count: i64) -> cython.int:
        if input != self.input or line != self.next_line:
            row: i64p = cython.cast(i64p, room(self.rows, 3))
            row[0], row[1], row[2] = self.documents, input, line
            self.rows.length += 3
        self.documents, self.input, self.next_line = self.documents + count, input, line + count
        return 0
