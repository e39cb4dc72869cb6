"""Rows of ids as decimal text and back, at the speed of the engine.

Rows are held as a Batch holds them: 32-bit ids, and 64-bit bounds that start with 0.
"""

import re
from collections.abc import Iterable, Iterator

import cython
from cython.cimports.libc.stdint import int64_t
from cython.cimports.libc.string import memcpy
from cython.cimports.tokenry.engine.buffer import Buffer, push, room
from cython.cimports.tokenry.engine.native import isize, u8, u32, u32p, u64

from tokenry.errors import FormatError

QUADS = cython.declare(bytes, b"".join([b"%04d" % number for number in range(10_000)]))
MAX_DIGITS = cython.declare(cython.const[isize], 10)
MAX_DEPTH = cython.declare(cython.const[isize], 2)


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
    return out[: end - out]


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
        text: cython.p_uchar = data  # no run of digits crosses `size`
        out: u32p = cython.cast(u32p, room(ids, size // 2 + 1))
        at: isize = 0
        while at < size:
            start: isize = at
            id: u64 = 0
            while cython.cast(u8, text[at] - ord("0")) < 10:
                id = 10 * id + text[at] - ord("0")
                at += 1
            if at > start:
                if id >= self.limit or at - start > MAX_DIGITS or (self.depth and not self.in_row):
                    return start
                out[ids.length] = cython.cast(u32, id)
                ids.length += 1
                self.in_row = self.has_ids = True
            if at < size and text[at] not in b" ,\t" and not self.mark(text[at], ids.length, ends):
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
