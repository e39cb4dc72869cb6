"""The result of a batch, put together from the output of its jobs, in order."""

from typing import Any

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.libc.string import memcpy
from cython.cimports.tokenry.engine.pipeline.workspace import (
    ENDS_SNIPPET,
    ID_BITS,
    IS_FIXED,
    NO_TOKEN,
    OPENS_WORD,
    Record,
)
from cython.cimports.tokenry.native.buffer import Buffer, room
from cython.cimports.tokenry.native.platform import HUGE_PAGE
from cython.cimports.tokenry.native.python import untracked
from cython.cimports.tokenry.native.types import i32, i64p, isize, u16p, u32, u32p

# Room for this many more ids is not worth giving back.
SPARE = cython.declare(cython.const[isize], 64)


@cython.no_gc
@cython.cclass
class Result:
    """`ids` take `id_size` bytes each: 4, 2, or 0 to keep only their number.

    `ends` are 64-bit: a 0, and then where each document's ids end. A job's output comes in two
    steps, `make_room` and then `fill`, so that several threads can be filling at once.
    """

    def __init__(self, expected: isize, id_size: isize = 4) -> None:
        self.ids, self.ends = Buffer(id_size), Buffer(8)
        if expected > self.ids.capacity:
            _resize(self.ids, expected)  # untouched memory is free, and moving it is not
        self.ends.fill(1, 0)

    def can_share(self, values: Buffer) -> cython.bint:
        """Whether this output can be taken while another is still being filled in."""
        return self.ids.length + values.length <= self.ids.capacity

    def make_room(self, values: Buffer, ends: Buffer) -> isize:
        """Add the ends of a job's documents, and return the place for its ids."""
        place: isize = self.ids.length
        target: i64p = cython.cast(i64p, room(self.ends, ends.length))
        index: isize
        for index in range(ends.length):
            target[index] = place + cython.cast(i64p, ends.data)[index]
        self.ends.length += ends.length
        room(self.ids, values.length)
        self.ids.length += values.length
        return place

    def fill(self, place: isize, values: Buffer, ends: Buffer) -> cython.void:
        ids: u32p = cython.cast(u32p, values.data)
        count: isize = values.length
        index: isize
        if self.ids.itemsize == 4:
            memcpy(cython.cast(u32p, self.ids.data) + place, ids, 4 * count)
        elif self.ids.itemsize == 2:
            narrow: u16p = cython.cast(u16p, self.ids.data) + place
            for index in range(count):
                narrow[index] = ids[index]

    def finish(self) -> None:
        if self.ids.capacity - self.ids.length > SPARE:
            _resize(self.ids, self.ids.length)


@cython.cfunc
@cython.inline
def _resize(buffer: Buffer, capacity: isize) -> cython.int:
    """Resize a buffer, without the GIL if it is so large that this calls the system."""
    if capacity * buffer.itemsize < HUGE_PAGE:
        return buffer.resize(capacity)
    with cython.nogil:
        buffer.resize(capacity)
    return 0


@cython.final
@cython.no_gc
@cython.cclass
class AlignedResult(Result):
    """Also a span (two 64-bit numbers) and a word (32-bit; -1 for the template's) for each id."""

    offsets = cython.declare(Buffer, visibility="readonly")
    words = cython.declare(Buffer, visibility="readonly")
    base: isize  # where in its document the current snippet starts
    word: i32

    def __init__(self, expected: isize) -> None:
        super().__init__(expected)
        self.offsets, self.words = Buffer(16), Buffer(4)
        self.offsets.resize(expected)
        self.words.resize(expected)
        self.base, self.word = 0, -1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def can_share(self, values: Buffer) -> cython.bint:
        """A span depends on those before it, and not every record is a token."""
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def make_room(self, values: Buffer, ends: Buffer) -> isize:
        room(self.ends, ends.length)
        room(self.ids, values.length // 3 + 1)
        room(self.offsets, values.length // 3 + 1)
        room(self.words, values.length // 3 + 1)
        return self.ids.length

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def fill(self, place: isize, values: Buffer, ends: Buffer) -> cython.void:
        done: isize = 0
        index: isize
        for index in range(ends.length):
            end: isize = cython.cast(i64p, ends.data)[index]
            self.add(cython.cast(u32p, values.data) + done, (end - done) // 3)
            cython.cast(i64p, self.ends.data)[self.ends.length + index] = self.ids.length
            done, self.base, self.word = end, 0, -1
        self.ends.length += ends.length
        self.add(cython.cast(u32p, values.data) + done, (values.length - done) // 3)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def add(self, data: u32p, count: isize) -> cython.void:
        """Each record is written, and counted only if it is a token."""
        ids: u32p = cython.cast(u32p, self.ids.data) + self.ids.length
        spans: i64p = cython.cast(i64p, self.offsets.data) + 2 * self.ids.length
        words: cython.pointer[i32] = (
            cython.cast(cython.pointer[i32], self.words.data) + self.ids.length
        )
        base: isize = self.base
        word: i32 = self.word
        kept: isize = 0
        index: isize
        for index in range(count):
            record: Record = cython.cast(cython.pointer[Record], data)[index]
            id: u32 = record.head & ID_BITS
            word += record.head & OPENS_WORD != 0
            ids[kept], words[kept] = id, word
            spans[2 * kept], spans[2 * kept + 1] = base + record.start, base + record.end
            if record.head & IS_FIXED:
                words[kept], spans[2 * kept], spans[2 * kept + 1] = -1, 0, 0
            base += record.end if record.head & ENDS_SNIPPET else 0
            kept += id != NO_TOKEN
        self.base, self.word = base, word
        self.ids.length += kept
        self.offsets.length = self.words.length = self.ids.length

    def finish(self) -> None:
        super().finish()
        self.offsets.resize(self.offsets.length)
        self.words.resize(self.words.length)

    def tokens(self, kind: type[Any], spellings: list[str | None]) -> list[Any]:
        """A named tuple of this `kind` for each id, with its spelling, span and word."""
        ids: u32p = cython.cast(u32p, self.ids.data)
        spans: i64p = cython.cast(i64p, self.offsets.data)
        words: cython.pointer[i32] = cython.cast(cython.pointer[i32], self.words.data)
        make = tuple.__new__
        tokens = []
        at: isize
        for at in range(self.ids.length):
            word = None if words[at] < 0 else words[at]
            fields = ids[at], spellings[ids[at]], spans[2 * at], spans[2 * at + 1], word
            tokens.append(untracked(make(kind, fields)))
            if not at & 0xFFFF:
                PyErr_CheckSignals()
        return tokens
