"""Rows of ids as decimal text and back, at the speed of the engine.

The plain versions are `" ".join(map(str, row))` and `map(int, line.split())`, which make objects
for each id. A loop over the digits avoids those, but ids differ in length, so the branch that ends
the loop is mispredicted about once an id. Both directions therefore handle several digits at once:

- Writing copies four digits at a time from a table, leading zeros and all. It goes from the end of
  the text to the start, so whatever is written next covers the zeros.
- Reading takes eight bytes as one integer, finds the first that is no digit, and adds up the digits
  in three multiplications. This is known as SWAR: SIMD within a register.

Rows are held as a Batch holds them: 32-bit ids, and 64-bit bounds that start with 0.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import cython
from cython.cimports.cpython.memoryview import PyMemoryView_GET_BUFFER
from cython.cimports.libc.stdint import int64_t
from cython.cimports.libc.string import memcpy
from cython.cimports.tokenry.native.buffer import Buffer, push, room
from cython.cimports.tokenry.native.types import isize, u8, u32, u32p, u64, u64p

from tokenry.errors import FormatError

# "0000", "0001" and so on to "9999", joined.
QUADS = cython.declare(bytes, b"".join([b"%04d" % number for number in range(10_000)]))
MAX_DIGITS = cython.declare(cython.const[isize], 10)  # of a 32-bit id
MAX_WRITTEN = cython.declare(cython.const[isize], 12)  # bytes that `_write_id` touches: three quads
MAX_DEPTH = cython.declare(cython.const[isize], 2)  # of brackets: an array of arrays
EACH_BYTE = cython.declare(cython.const[u64], 0x0101010101010101)  # times n, it has n in each byte
EVEN_BYTES = cython.declare(cython.const[u64], 0x00FF00FF00FF00FF)
EVEN_PAIRS = cython.declare(cython.const[u64], 0x0000FFFF0000FFFF)


def write_rows(ids: Any, bounds: Any, comma: u8, between: bytes) -> bytes:
    """Return the rows as text, with `comma` between the ids of a row and `between` between rows.

    >>> from array import array
    >>> ids, bounds = array("i", [15496, 995, 0]), array("q", [0, 2, 3])
    >>> write_rows(ids.tobytes(), bounds.tobytes(), ord(","), b"][")
    b'15496,995][0'
    """
    ids, bounds = memoryview(ids).cast("B"), memoryview(bounds).cast("B")
    values: u32p = cython.cast(u32p, PyMemoryView_GET_BUFFER(ids).buf)
    starts = cython.cast(cython.pointer[int64_t], PyMemoryView_GET_BUFFER(bounds).buf)
    rows: isize = len(bounds) // cython.sizeof(int64_t) - 1
    gap: cython.p_char = between
    gap_size: isize = len(between)
    table: bytes = QUADS
    quads: cython.p_char = table
    text: Buffer = Buffer(1)
    count: isize = len(ids) // cython.sizeof(u32)
    # Each id takes its digits and a comma, and the first may write zeros before the text's start.
    size: isize = MAX_WRITTEN + count * (MAX_DIGITS + 1) + rows * len(between)
    end: cython.p_char = cython.cast(cython.p_char, room(text, size)) + size
    out: cython.p_char = end
    row: isize
    index: isize
    with cython.nogil:
        for row in range(rows - 1, -1, -1):
            for index in range(starts[row + 1] - 1, starts[row] - 1, -1):
                out = _write_id(out, values[index], quads) - 1
                out[0] = comma
            out += starts[row + 1] > starts[row]  # take back the comma before the row's first id
            if row:
                out -= gap_size
                memcpy(out, gap, gap_size)
    written: bytes = out[: end - out]
    return written


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _write_id(end: cython.p_char, id: u32, quads: cython.p_char) -> cython.p_char:
    """Write an id in decimal so that it stops at `end`, and return its start.

    For 15496 this writes "0001" and "5496", and returns `end - 5`. The length is a sum of
    comparisons, which needs no branch. Ids of eight digits or more are too rare for theirs to
    matter. The `MAX_WRITTEN` bytes before `end` must be free.
    """
    high: u32 = id // 10_000
    memcpy(end - 4, quads + 4 * (id % 10_000), 4)
    memcpy(end - 8, quads + 4 * (high % 10_000), 4)
    length: isize = 1
    length += (id > 9) + (id > 99) + (id > 999) + (id > 9999) + (high > 9) + (high > 99)
    if high > 999:
        memcpy(end - 12, quads + 4 * (high // 10_000), 4)
        length += 1 + (high > 9999) + (high > 99_999)
    return end - length


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _read_id(text: cython.p_uchar, size: isize, id: u64p) -> isize:
    """Read the digits at the start of `text` into `id`, which is 0, and return their number.

    The loop at the end is the plain version. It reads the text's last few bytes, and numerals of
    eight digits or more. The comments follow "15496 99", with the lowest byte on the left.
    """
    length: isize = 0
    if size >= 8:
        word: u64 = 0
        index: isize
        for index in range(8):  # the compiler makes this one load
            word |= cython.cast(u64, text[index]) << 8 * index
        # A digit becomes its value, and any other byte 10 or more: 1 5 4 9 6 16 9 9.
        word ^= ord("0") * EACH_BYTE
        # Adding 118 sets the top bit of a byte from 10 to 127, and a higher one has it already. A
        # carry can spoil only the bytes after one that is no digit. The top bit moves to the
        # bottom, so each byte that is no digit has a 1: 0 0 0 0 0 1 0 0.
        stops: u64 = (word | word + (128 - 10) * EACH_BYTE) >> 7 & EACH_BYTE
        if stops & 1:
            return 0
        if stops:
            # `(x - 1) & ~x` has the bits below the lowest bit of x, so this has a 1 for each digit:
            # 1 1 1 1 1 0 0 0. Multiplying by EACH_BYTE adds up all the bytes in the highest: 5.
            digits: u64 = (stops - 1) & ~stops & EACH_BYTE
            length = digits * EACH_BYTE >> 56
            # Shift out what follows the numeral, which gives it leading zeros: 0 0 0 1 5 4 9 6.
            word <<= 64 - 8 * length
            # Join neighbours three times, into fields that are twice as wide each time.
            word = (10 * word + (word >> 8)) & EVEN_BYTES  # 00 01 54 96
            word = (100 * word + (word >> 16)) & EVEN_PAIRS  # 0001 5496
            id[0] = cython.cast(u32, 10_000 * word + (word >> 32))  # 15496
            return length
    while length < size and ord("0") <= text[length] <= ord("9"):
        id[0] = 10 * id[0] + text[length] - ord("0")
        length += 1
    return length


@cython.final
@cython.cclass
class RowReader:
    """Reads rows of ids below `limit` from text that arrives in parts.

    A row is a line or a JSON array, and spaces, tabs or commas divide its ids.

    >>> [(ids.tolist(), ends) for ids, ends in RowReader(100).read(["[1, 2], [3", "4]"])]
    [([1, 2], [2]), ([34], [1]), ([], [])]
    """

    limit: u64
    line: isize
    depth: isize  # how many brackets are open
    in_row: cython.bint  # whether a row has begun, with a bracket or an id
    has_ids: cython.bint  # whether that row has an id yet
    held: bytes  # digits that the next part may continue

    def __init__(self, limit: int) -> None:
        self.limit, self.line, self.depth, self.held = limit, 1, 0, b""
        self.in_row = self.has_ids = False

    def read(self, parts: Iterable[str]) -> Iterator[tuple[memoryview, list[int]]]:
        """Give each part's ids, and the places among them where rows end.

        The ids after the last end belong to a row that goes on in the next part.
        """
        for part in parts:
            yield self.feed(part.encode())
        if self.depth:
            raise FormatError(f"line {self.line}: a [ is never closed; is the file cut short?")
        yield self.feed(b"\n")

    def feed(self, part: bytes) -> tuple[memoryview, list[int]]:
        """Read one part, except for digits at its end, and return its ids and row ends."""
        data: bytes = self.held + part
        size: isize = len(data.rstrip(b"0123456789"))
        if len(data) - size > MAX_DIGITS:
            size = len(data)
        self.held = data[size:]
        ids: Buffer = Buffer(cython.sizeof(u32))
        ends: Buffer = Buffer(cython.sizeof(int64_t))
        if (done := self.scan(data, size, ids, ends)) < size:
            raise FormatError(f"line {self.line}: {self.fault(data, done)}")
        return memoryview(ids).cast("I"), memoryview(ends).cast("q").tolist()

    @cython.cfunc
    def scan(self, data: bytes, size: isize, ids: Buffer, ends: Buffer) -> isize:
        """Read `size` bytes into `ids` and `ends`. Return the place of a fault, or else `size`."""
        text: cython.p_uchar = data
        # Each id but the last takes at least two bytes: a digit, and what follows it.
        out: u32p = cython.cast(u32p, room(ids, size // 2 + 1))
        at: isize = 0
        count: isize = 0
        while at < size:
            id: u64 = 0
            length: isize = _read_id(text + at, size - at, cython.address(id))
            if length:
                if id >= self.limit or length > MAX_DIGITS or (self.depth and not self.in_row):
                    return at
                out[count] = cython.cast(u32, id)
                count += 1
                ids.length, self.in_row, self.has_ids = count, True, True
                at += length
            if at < size and text[at] not in b" ,\t" and not self.punctuate(text[at], count, ends):
                return at
            at += 1
        return size

    @cython.cfunc
    def punctuate(self, byte: u8, count: isize, ends: Buffer) -> cython.bint:
        """Take a bracket or a line end that follows `count` ids. Return False if it is wrong."""
        if byte == ord("["):
            if self.has_ids or self.depth == MAX_DEPTH:
                return False
            self.depth += 1
            self.in_row = True
            return True
        if byte == ord("]") and self.depth:
            self.depth -= 1
        elif byte in b"\r\n":
            self.line += byte == ord("\n")
            if self.depth:
                return True
        else:
            return False
        if self.in_row:
            cython.cast(cython.pointer[int64_t], push(ends))[0] = count
        self.in_row = self.has_ids = False
        return True

    def fault(self, data: bytes, at: int) -> str:
        """Say what is wrong with the data at this place."""
        before = re.split(rb"[\s,\[\]]", data[max(at - 20, 0) : at])[-1]
        after = re.split(rb"[\s,\[\]]", data[at : at + 20])[0]
        word = (before + after).decode(errors="replace")
        if not after or (self.depth and not self.in_row and word.isdecimal()):
            return "the brackets do not make an array of ids, or an array of such arrays"
        if re.fullmatch(r"-?[0-9]+", word):
            advice = "leave out padding labels" if "-" in word else "did this tokenizer make it?"
            return f"the id {word} is not in the vocabulary (0 to {self.limit - 1}); {advice}"
        return f"{word!r} is not an id; give whole numbers, in lines or in JSON arrays"
