"""Lays windows out as rows: the template's slots in order, and padding on one side."""

from collections.abc import Sequence
from typing import Any

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.cpython.memoryview import PyMemoryView_GET_BUFFER
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.tokenry.native.buffer import Buffer, push
from cython.cimports.tokenry.native.python import untracked
from cython.cimports.tokenry.native.types import isize

from tokenry.inputs.keywords import Padding
from tokenry.spec.template import Layout, Text

# Places that one slot fills. `source` is where its ids start, or -1 if they are not a text's.
Run = cython.struct(slot=isize, source=isize, length=isize)


@cython.final
@cython.cclass
class Grid:
    """The rows, end to end. Row `i` has the places from `bounds[i]` to `bounds[i + 1]`.

    A column has an item for each place: a 64-bit number, or a span of two.
    """

    bounds = cython.declare(list, visibility="readonly")
    width = cython.declare(object, visibility="readonly")  # None if the rows' lengths differ
    runs: Buffer
    slots: isize
    size: isize

    def __init__(self, windows: Buffer, layout: Layout, padding: Padding | None) -> None:
        self.runs, self.bounds, self.slots = Buffer(cython.sizeof(Run)), [0], len(layout)
        texts: bytes = bytes([slot.sequence if isinstance(slot, Text) else 2 for slot in layout])
        numbers: cython.p_longlong = cython.cast(cython.p_longlong, windows.data)
        rows: isize = windows.length // 5
        shortest: isize = 1 << 62
        longest: isize = 0
        row: isize
        for row in range(rows):
            length: isize = _length(texts, numbers + 5 * row)
            shortest, longest = min(shortest, length), max(longest, length)
        width: isize = 0
        if padding is not None:
            width = longest if padding.length is None else padding.length
            width += (padding.multiple - width % padding.multiple) % padding.multiple
        self.width = max(width, longest) if max(width, shortest) >= longest else None
        pads_left: cython.bint = padding is not None and padding.side == "left"
        for row in range(rows):
            self.add_row(texts, numbers + 5 * row, width, pads_left)
            PyErr_CheckSignals()

    @cython.cfunc
    def add_row(
        self, texts: bytes, window: cython.p_longlong, width: isize, pads_left: cython.bint
    ) -> cython.int:
        pads: isize = max(width - _length(texts, window), 0)
        self.add(self.slots, -1, pads if pads_left else 0)
        slot: isize
        for slot in range(self.slots):
            text: isize = texts[slot]
            if text < 2:
                self.add(slot, window[1 + 2 * text], window[2 + 2 * text])
            else:
                self.add(slot, -1, 1)
        self.add(self.slots, -1, 0 if pads_left else pads)
        self.bounds.append(self.size)
        return 0

    @cython.cfunc
    def add(self, slot: isize, source: isize, length: isize) -> cython.int:
        if length:
            cython.cast(cython.pointer[Run], push(self.runs))[0] = Run(slot, source, length)
            self.size += length
        return 0

    def numbers(self, constants: Sequence[int], values: memoryview | None = None) -> Buffer:
        """A column with each slot's constant, and the last one for padding.

        With 32-bit `values`, one for each id, the texts' places take theirs from there.
        """
        source: cython.p_int = cython.NULL
        if values is not None:
            source = cython.cast(cython.p_int, PyMemoryView_GET_BUFFER(values).buf)
        table: Buffer = Buffer(8)
        for constant in constants:
            cython.cast(cython.p_longlong, push(table))[0] = constant
        column: Buffer = self.column(8)
        out: cython.p_longlong = cython.cast(cython.p_longlong, column.data)
        at: isize
        for run in cython.cast(cython.pointer[Run], self.runs.data)[: self.runs.length]:
            if source and run.source >= 0:
                first: cython.p_int = source + run.source
                for at in range(run.length):
                    out[at] = first[at]
            else:
                number: cython.longlong = cython.cast(cython.p_longlong, table.data)[run.slot]
                for at in range(run.length):
                    out[at] = number
            out += run.length
            PyErr_CheckSignals()
        return column

    def spans(self, values: Buffer) -> Buffer:
        """A column with the spans of the texts' ids, and (0, 0) elsewhere."""
        column: Buffer = self.column(16)
        out: cython.p_char = cython.cast(cython.p_char, column.data)
        for run in cython.cast(cython.pointer[Run], self.runs.data)[: self.runs.length]:
            if run.source >= 0:
                source = cython.cast(cython.p_char, values.data) + 16 * run.source
                memcpy(out, source, 16 * run.length)
            else:
                memset(out, 0, 16 * run.length)
            out += 16 * run.length
            PyErr_CheckSignals()
        return column

    @cython.cfunc
    def column(self, itemsize: isize) -> Buffer:
        column: Buffer = Buffer(itemsize)
        column.resize(self.size)
        column.length = self.size
        return column

    def lists(self, column: Buffer) -> list[list[Any]]:
        return [self.row(column, index) for index in range(len(self.bounds) - 1)]

    @cython.ccall
    def row(self, column: Buffer, index: isize) -> list[Any]:
        numbers: cython.p_longlong = cython.cast(cython.p_longlong, column.data)
        first: isize = self.bounds[index]
        row: list[Any] = [None] * (self.bounds[index + 1] - first)
        at: isize
        for at in range(first, first + len(row)):
            if column.itemsize == 16:
                row[at - first] = untracked((numbers[2 * at], numbers[2 * at + 1]))
            else:
                row[at - first] = numbers[at]
            if (at & 0xFFFF) == 0:
                PyErr_CheckSignals()
        return row


@cython.cfunc
def _length(texts: bytes, window: cython.p_longlong) -> isize:
    length: isize = 0
    text: cython.uchar
    for text in texts:
        length += window[2 + 2 * text] if text < 2 else 1
    return length
