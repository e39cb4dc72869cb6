"""Rows of ids as decimal text and back, at the speed of the engine.

Rows are held as a Batch holds them: 32-bit ids, and 64-bit bounds that start with 0.
"""

import re
from collections.abc import Iterable, Iterator

import cython
from cython.cimports.libc.stdint import int64_t
from cython.cimports.libc.string import memcpy
from cython.cimports.tokenry.native.buffer import Buffer, push, room
from cython.cimports.tokenry.native.types import isize, u8, u32, u32p, u64, u64p

from tokenry.errors import FormatError

QUADS = cython.declare(bytes, b"".join([b"%04d" % number for number in range(10_000)]))
MAX_DIGITS = cython.declare(cython.const[isize], 10)
MAX_DEPTH = cython.declare(cython.const[isize], 2)
EACH_BYTE = cython.declare(cython.const[u64], 0x0101010101010101)
EVEN_BYTES = cython.declare(cython.const[u64], 0x00FF00FF00FF00FF)
EVEN_PAIRS = cython.declare(cython.const[u64], 0x0000FFFF0000FFFF)


def write_rows(ids: bytes, bounds: bytes, comma: u8, between: bytes) -> bytes:
    """The ids with `comma` between those of a row, and `between` between rows."""
    values: u32p = cython.cast(u32p, cython.cast(cython.p_char, ids))
    starts = cython.cast(cython.pointer[int64_t], cython.cast(cython.p_char, bounds))
    rows: isize = len(bounds) // 8 - 1
    table: bytes = QUADS
    quads: cython.p_char = table
    text: Buffer = Buffer(1)
    size: isize = (len(ids) // 4 + 2) * (MAX_DIGITS + 1) + rows * len(between)
    end: cython.p_char = cython.cast(cython.p_char, room(text, size)) + size
    # Writing backwards needs no branch on a numeral's length: the next one covers its zeros.
    out: cython.p_char = end
    row: isize
    index: isize
    for row in range(rows - 1, -1, -1):
        for index in range(starts[row + 1] - 1, starts[row] - 1, -1):
            out = _write_id(out, values[index], quads) - 1
            out[0] = comma
        out += starts[row + 1] > starts[row]
        if row:
            out -= len(between)
            memcpy(out, cython.cast(cython.p_char, between), len(between))
    written: bytes = out[: end - out]
    return written


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _write_id(end: cython.p_char, id: u32, quads: cython.p_char) -> cython.p_char:
    """Write a numeral that stops at `end`, and return its start."""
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
    """Read the digits that start `text` into `id`, which is 0, and return how many they are."""
    length: isize = 0
    if size >= 8:  # eight at once, since a branch on each digit is mispredicted once an id
        word: u64 = 0
        index: isize
        for index in range(8):
            word |= cython.cast(u64, text[index]) << 8 * index
        word ^= 0x30 * EACH_BYTE
        stops: u64 = (word | word + (128 - 10) * EACH_BYTE) >> 7 & EACH_BYTE
        if stops & 1:
            return 0
        if stops:
            length = ((stops - 1) & ~stops & EACH_BYTE) * EACH_BYTE >> 56
            word <<= 64 - 8 * length
            word = (10 * word + (word >> 8)) & EVEN_BYTES
            word = (100 * word + (word >> 16)) & EVEN_PAIRS
            id[0] = cython.cast(u32, 10_000 * word + (word >> 32))
            return length
    while length < size and ord("0") <= text[length] <= ord("9"):
        id[0] = 10 * id[0] + text[length] - ord("0")
        length += 1
    return length


@cython.final
@cython.cclass
class RowReader:
    """Reads rows that arrive in parts: lines, or JSON arrays, of ids below `limit`."""

    limit: u64
    line: isize
    depth: isize  # how many brackets are open
    in_row: cython.bint
    has_ids: cython.bint
    held: bytes  # digits that the next part may continue

    def __init__(self, limit: int) -> None:
        self.limit, self.line, self.depth, self.held = limit, 1, 0, b""
        self.in_row = self.has_ids = False

    def read(self, parts: Iterable[str]) -> Iterator[tuple[memoryview, list[int]]]:
        """Each part's ids, and where rows end among them. A row goes on after the last end."""
        for part in parts:
            yield self.feed(part.encode())
        if self.depth:
            raise FormatError(f"line {self.line}: a [ is never closed; is the file cut short?")
        yield self.feed(b"\n")

    def feed(self, part: bytes) -> tuple[memoryview, list[int]]:
        data: bytes = self.held + part
        size: isize = len(data.rstrip(b"0123456789"))
        if len(data) - size > MAX_DIGITS:
            size = len(data)
        self.held = data[size:]
        ids: Buffer = Buffer(4)
        ends: Buffer = Buffer(8)
        if (done := self.scan(data, size, ids, ends)) < size:
            raise FormatError(f"line {self.line}: {self.fault(data, done)}")
        return memoryview(ids).cast("I"), memoryview(ends).cast("q").tolist()

    @cython.cfunc
    def scan(self, data: bytes, size: isize, ids: Buffer, ends: Buffer) -> isize:
        """Read `size` bytes, or as many as make sense, and return that number."""
        text: cython.p_uchar = data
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
            if at < size and text[at] not in b" ,\t" and not self.mark(text[at], count, ends):
                return at
            at += 1
        return size

    @cython.cfunc
    def mark(self, byte: u8, count: isize, ends: Buffer) -> cython.bint:
        """Take a bracket or a line end that follows `count` ids, unless it makes no sense here."""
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
        before = re.split(rb"[\s,\[\]]", data[max(at - 20, 0) : at])[-1]
        after = re.split(rb"[\s,\[\]]", data[at : at + 20])[0]
        word = (before + after).decode(errors="replace")
        if not after or (self.depth and not self.in_row and word.isdecimal()):
            return "the brackets do not make an array of ids, or an array of such arrays"
        if re.fullmatch(r"-?[0-9]+", word):
            advice = "leave out padding labels" if "-" in word else "did this tokenizer make it?"
            return f"the id {word} is not in the vocabulary (0 to {self.limit - 1}); {advice}"
        return f"{word!r} is not an id; give whole numbers, in lines or in JSON arrays"
