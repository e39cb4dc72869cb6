"""Lays windows out as rows: the template's slots in order, and padding on one side."""

from collections.abc import Sequence

import cython
from cython.cimports.tokenry.engine.buffer import Buffer, push
from cython.cimports.tokenry.engine.native import isize

from tokenry.inputs.keywords import Padding
from tokenry.spec.template import Layout, Text

# Places that one slot fills. `source` is where its ids start, or -1 if they are not a text's.
Run = cython.struct(slot=isize, source=isize, length=isize)


@cython.final
@cython.cclass
class Grid:
    """The rows, end to end. Row `i` has the places from `bounds[i]` to `bounds[i + 1]`."""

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

    def fill(self, constants: Sequence[int], values: memoryview | None = None) -> memoryview:
        """A 64-bit number for each place: its slot's constant, or the last one for padding.

        With 32-bit `values`, one for each id, the texts' places take theirs from there.
        """
        copies: cython.bint = values is not None
        source = cython.declare(cython.const[cython.int][::1], values)
        table: Buffer = Buffer(8)
        for constant in constants:
            cython.cast(cython.p_longlong, push(table))[0] = constant
        column: Buffer = Buffer(8)
        column.resize(self.size)
        column.length = self.size
        out: cython.p_longlong = cython.cast(cython.p_longlong, column.data)
        index: isize
        at: isize
        for index in range(self.runs.length):
            run = cython.cast(cython.pointer[Run], self.runs.data)[index]
            if copies and run.source >= 0:
                first: cython.p_const_int = cython.address(source[run.source])
                for at in range(run.length):
                    out[at] = first[at]
            else:
                number: cython.longlong = cython.cast(cython.p_longlong, table.data)[run.slot]
                for at in range(run.length):
                    out[at] = number
            out += run.length
        return memoryview(column).cast("q")


@cython.cfunc
def _length(texts: bytes, window: cython.p_longlong) -> isize:
    length: isize = 0
    text: cython.uchar
    for text in texts:
        length += window[2 + 2 * text] if text < 2 else 1
    return length
