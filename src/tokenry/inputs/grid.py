"""Lays windows out as rows, with the template's tokens and padding. The plain version, for BERT:

    for window in windows:
        ids = [CLS] + text_ids[window.start : window.start + window.length] + [SEP]
        input_ids.append(ids + [PAD] * (width - len(ids)))
        attention_mask.append([1] * len(ids) + [0] * (width - len(ids)))

That works out the layout again for each column, and makes an object for each number. So:

- The layout is worked out once, as runs. A run is a stretch of places that one slot of the template
  fills, or padding. The row above is four runs.
- A column is one pass over the runs, each of which copies ids or repeats a constant.
- That pass fills either one flat buffer, which NumPy and PyTorch take without a copy, or lists,
  whose integers are shared.

Nothing here checks a bound. Every window must lie within the values that a column is made from.
"""

from typing import Any, NamedTuple

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.cpython.list import PyList_New, PyList_SET_ITEM
from cython.cimports.cpython.memoryview import PyMemoryView_GET_BUFFER
from cython.cimports.cpython.ref import Py_INCREF
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.tokenry.inputs.windows import Window
from cython.cimports.tokenry.native.buffer import Buffer, push
from cython.cimports.tokenry.native.interrupts import check_signals
from cython.cimports.tokenry.native.lists import fill
from cython.cimports.tokenry.native.python import untracked
from cython.cimports.tokenry.native.types import isize, u32p

from tokenry.inputs.keywords import Padding
from tokenry.spec.template import Layout, Text

# `source` is where the run's ids start, or -1 if they are not a text's. The slot of padding is the
# one after the template's last.
Run = cython.struct(slot=isize, source=isize, length=isize)
FIXED = cython.declare(cython.const[cython.int], 2)  # a slot that holds neither text 0 nor text 1
NUMBER_SIZE = cython.declare(cython.const[isize], 8)  # bytes
SPAN_SIZE = cython.declare(cython.const[isize], 16)


class Column(NamedTuple):
    """What each place of the rows holds: a number or, if there are no `constants`, a span.

    `constants` has a number for each slot, and a last one for padding. If there are `values`, the
    texts' places take those instead: an unsigned 32-bit number, or a span, for each id.
    """

    constants: Any
    values: Any = None


@cython.final
@cython.cclass
class Grid:
    """The rows, end to end. Row `i` has the places from `bounds[i]` to `bounds[i + 1]`."""

    bounds = cython.declare(list, visibility="readonly")
    width = cython.declare(object, visibility="readonly")  # None if the rows' lengths differ
    runs: Buffer
    first_runs: list[int]  # where each row starts among the runs, and then their number
    slots: isize  # how many the template has
    size: isize  # how many places all the rows have

    def __init__(self, windows: Buffer, layout: Layout, padding: Padding | None) -> None:
        self.runs, self.bounds, self.slots = Buffer(cython.sizeof(Run)), [0], len(layout)
        self.first_runs = [0]
        texts: bytes = bytes([s.sequence if isinstance(s, Text) else FIXED for s in layout])
        first = cython.cast(cython.pointer[Window], windows.data)
        rows: isize = windows.length
        shortest: isize = 1 << 62
        longest: isize = 0
        row: isize
        for row in range(rows):
            length: isize = _length(texts, first + row)
            shortest, longest = min(shortest, length), max(longest, length)
        width: isize = 0
        if padding is not None:
            width = longest if padding.length is None else padding.length
            width += (padding.multiple - width % padding.multiple) % padding.multiple
        self.width = max(width, longest) if max(width, shortest) >= longest else None
        pads_left: cython.bint = padding is not None and padding.side == "left"
        for row in range(rows):
            self.add_row(texts, first + row, width, pads_left)
            PyErr_CheckSignals()

    @cython.cfunc
    def add_row(
        self, texts: bytes, window: cython.pointer[Window], width: isize, pads_left: cython.bint
    ) -> cython.int:
        """Add the runs of one row. `texts` says which text each slot holds, or FIXED."""
        pads: isize = max(width - _length(texts, window), 0)
        self.add(self.slots, -1, pads if pads_left else 0)
        slot: isize
        for slot in range(self.slots):
            text: isize = texts[slot]
            if text != FIXED:
                self.add(slot, window.starts[text], window.lengths[text])
            else:
                self.add(slot, -1, 1)
        self.add(self.slots, -1, 0 if pads_left else pads)
        self.bounds.append(self.size)
        self.first_runs.append(self.runs.length)
        return 0

    @cython.cfunc
    def add(self, slot: isize, source: isize, length: isize) -> cython.int:
        """Add a run, unless it is empty."""
        if length:
            cython.cast(cython.pointer[Run], push(self.runs))[0] = Run(slot, source, length)
            self.size += length
        return 0

    def flat(self, column: Column) -> Buffer:
        """A whole column: a 64-bit number for each place, or a span of two."""
        return self.spans(column.values) if column.constants is None else self.numbers(column)

    @cython.cfunc
    def numbers(self, column: Column) -> Buffer:
        source: u32p = _address(column.values)
        table: Buffer = Buffer(NUMBER_SIZE)
        for constant in column.constants:
            cython.cast(cython.p_longlong, push(table))[0] = constant
        flat: Buffer = self.unfilled(NUMBER_SIZE)
        out: cython.p_longlong = cython.cast(cython.p_longlong, flat.data)
        at: isize
        for run in cython.cast(cython.pointer[Run], self.runs.data)[: self.runs.length]:
            if source and run.source >= 0:
                first: u32p = source + run.source
                for at in range(run.length):
                    out[at] = first[at]
            else:
                number: cython.longlong = cython.cast(cython.p_longlong, table.data)[run.slot]
                for at in range(run.length):
                    out[at] = number
            out += run.length
            PyErr_CheckSignals()
        return flat

    @cython.cfunc
    def spans(self, values: Buffer) -> Buffer:
        flat: Buffer = self.unfilled(SPAN_SIZE)
        out: cython.p_char = cython.cast(cython.p_char, flat.data)
        for run in cython.cast(cython.pointer[Run], self.runs.data)[: self.runs.length]:
            if run.source >= 0:
                source = cython.cast(cython.p_char, values.data) + SPAN_SIZE * run.source
                memcpy(out, source, SPAN_SIZE * run.length)
            else:
                memset(out, 0, SPAN_SIZE * run.length)
            out += SPAN_SIZE * run.length
            PyErr_CheckSignals()
        return flat

    @cython.cfunc
    def unfilled(self, itemsize: isize) -> Buffer:
        """A buffer with an item for each place."""
        flat: Buffer = Buffer(itemsize)
        flat.resize(self.size)
        flat.length = self.size
        return flat

    def lists(self, column: Column) -> list[list[Any]]:
        """A column as a list for each row."""
        return [self.row(column, index) for index in range(len(self.bounds) - 1)]

    @cython.ccall
    def row(self, column: Column, index: isize) -> list[Any]:
        """One row of a column, as a list of ints or of pairs of them."""
        constants, values = column
        first: isize = self.first_runs[index]
        end: isize = self.first_runs[index + 1]
        row: list[Any] = PyList_New(self.bounds[index + 1] - self.bounds[index])
        place: isize = 0
        for run in cython.cast(cython.pointer[Run], self.runs.data)[first:end]:
            if values is None or run.source < 0:
                _repeat(
                    row, place, (0, 0) if constants is None else constants[run.slot], run.length
                )
            elif constants is None:
                _fill_spans(row, place, values, run.source, run.length)
            else:
                fill(row, place, _address(values) + run.source, run.length)
            place += run.length
            PyErr_CheckSignals()
        untracked(row)
        return row


@cython.cfunc
def _address(values: memoryview | None) -> u32p:
    if values is None:
        return cython.NULL
    return cython.cast(u32p, PyMemoryView_GET_BUFFER(values).buf)


@cython.cfunc
def _repeat(row: list[Any], first: isize, item: object, count: isize) -> cython.int:
    """Put one item into some empty places of a list."""
    place: isize
    for place in range(first, first + count):
        PyList_SET_ITEM(row, place, item)
    for _ in range(count):  # in a loop of their own, these become one addition
        Py_INCREF(item)
    return 0


@cython.cfunc
def _fill_spans(
    row: list[Any], first: isize, spans: Buffer, source: isize, count: isize
) -> cython.int:
    """Put the spans from `source` on into some empty places of a list."""
    numbers: cython.p_longlong = cython.cast(cython.p_longlong, spans.data) + 2 * source
    at: isize
    for at in range(count):
        span = untracked((numbers[2 * at], numbers[2 * at + 1]))
        Py_INCREF(span)
        PyList_SET_ITEM(row, first + at, span)
        check_signals(at)
    return 0


@cython.cfunc
def _length(texts: bytes, window: cython.pointer[Window]) -> isize:
    """The length of a window's row, before padding."""
    length: isize = 0
    text: cython.uchar
    for text in texts:
        length += 1 if text == FIXED else window.lengths[text]
    return length
