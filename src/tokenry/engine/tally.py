"""How often each distinct text occurs, in 64-bit counts and in the order of first sight."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import cython
from cython.cimports.libc.string import memcmp
from cython.cimports.tokenry.engine.buffer import Buffer, push
from cython.cimports.tokenry.engine.native import (
    hash_bytes,
    isize,
    load64,
    prefetch,
    u8p,
    u32,
    u64,
    u64p,
)
from cython.cimports.tokenry.engine.tally import Entries, Entry

AHEAD = cython.declare(cython.const[isize], 64)  # texts whose slots are fetched together


@cython.final
@cython.cclass
class Tally:
    """An open-addressed table. A slot holds half a hash, and an entry's number counted from 1.

    >>> list(Tally([("to", 1), ("be", 1), ("to", 1)]).items())
    [('to', 2), ('be', 1)]
    """

    def __init__(self, counts: Iterable[tuple[str, int]] = ()) -> None:
        self.entries, self.text, self.slots = Buffer(cython.sizeof(Entry)), Buffer(1), Buffer(8)
        self.bits = 0
        self.index(64)
        for text, count in counts:
            encoded: bytes = text.encode(errors="surrogateescape")
            if encoded and count:
                self.insert(encoded + bytes(8), len(encoded), count, False)

    def __len__(self) -> int:
        return self.entries.length  # type: ignore[no-any-return]

    @property
    def size(self) -> int:
        """The bytes of the distinct texts."""
        return self.text.length  # type: ignore[no-any-return]

    def total(self) -> int:
        """The bytes of all the text that was counted."""
        entries: Entries = cython.cast(Entries, self.entries.data)
        total: u64 = 0
        at: isize
        for at in range(self.entries.length):
            total += entries[at].count * entries[at].size
        return total  # type: ignore[no-any-return]

    def items(self) -> Iterator[tuple[str, int]]:
        at: isize
        for at in range(self.entries.length):
            entry: Entry = cython.cast(Entries, self.entries.data)[at]
            text: bytes = cython.cast(u8p, self.text.data)[entry.start : entry.start + entry.size]
            yield text.decode(errors="surrogateescape"), entry.count

    def update(self, other: Tally) -> None:
        """Add the counts of another tally."""
        entries: Entries = cython.cast(Entries, other.entries.data)
        text: u8p = cython.cast(u8p, other.text.data)
        at: isize
        with cython.nogil:
            for at in range(other.entries.length):
                if at + 16 < other.entries.length:
                    _hash_ahead(self, text + entries[at + 16].start, entries[at + 16].size)
                self.insert(text + entries[at].start, entries[at].size, entries[at].count, False)

    def select(self, chosen: bytes) -> Tally:
        """The entries whose byte in `chosen` is not 0."""
        result: Tally = Tally()
        at: isize
        for at in range(min(self.entries.length, len(chosen))):
            entry: Entry = cython.cast(Entries, self.entries.data)[at]
            if chosen[at]:
                text: u8p = cython.cast(u8p, self.text.data) + entry.start
                result.insert(text, entry.size, entry.count, False)
        return result

    def rows(self) -> Buffer:
        """Three 64-bit numbers for each entry: its count, its size in bytes and its text's hash."""
        rows: Buffer = Buffer(24)
        at: isize
        for at in range(self.entries.length):
            entry: Entry = cython.cast(Entries, self.entries.data)[at]
            row: u64p = cython.cast(u64p, push(rows))
            row[0], row[1] = entry.count, entry.size
            row[2] = hash_bytes(cython.cast(u8p, self.text.data) + entry.start, entry.size)
        return rows

    def __reduce__(self) -> tuple[Any, ...]:
        return Tally, (), (bytes(self.entries), bytes(self.text))

    def __setstate__(self, state: tuple[bytes, bytes]) -> None:
        entries, text = state
        self.entries.append(cython.cast(u8p, entries), len(entries) // self.entries.itemsize)
        self.text.append(cython.cast(u8p, text), len(text))
        self.index(self.entries.length)

    def insert(
        self, text: cython.p_const_uchar, size: isize, count: u64, opens: cython.bint
    ) -> isize:
        """Count a text that has 8 readable bytes after it, and give the number of its entry."""
        return _insert(self, hash_bytes(text, size), text, size, count, opens)

    def insert_all(
        self, text: cython.p_const_uchar, cuts: cython.p_const_uint, count: isize
    ) -> cython.int:
        """Count each text between two of the `count + 1` cuts."""
        hashes = cython.declare(u64[64])
        at: isize
        while count > 0:
            for at in range(min(count, AHEAD)):
                hashes[at] = _hash_ahead(self, text + cuts[at], cuts[at + 1] - cuts[at])
            for at in range(min(count, AHEAD)):
                _insert(self, hashes[at], text + cuts[at], cuts[at + 1] - cuts[at], 1, False)
            cuts += AHEAD
            count -= AHEAD
        return 0

    def index(self, capacity: isize) -> cython.int:
        """Make the slots anew, with room for more than this many entries."""
        while 1 << self.bits <= 2 * capacity:
            self.bits += 1
        slots: u64p = cython.cast(u64p, self.slots.fill(cython.cast(isize, 1) << self.bits, 0))
        at: isize
        for at in range(self.entries.length):
            entry: Entries = cython.cast(Entries, self.entries.data) + at
            hash: u64 = hash_bytes(cython.cast(u8p, self.text.data) + entry.start, entry.size)
            place: isize = hash >> (64 - self.bits)
            while slots[place]:
                place = (place + 1) & (self.slots.length - 1)
            slots[place] = hash << 32 | (at + 1)
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _hash_ahead(tally: Tally, text: cython.p_const_uchar, size: isize) -> u64:
    hash: u64 = hash_bytes(text, size)
    prefetch(cython.cast(u64p, tally.slots.data) + (hash >> (64 - tally.bits)))
    return hash


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _insert(
    tally: Tally, hash: u64, text: cython.p_const_uchar, size: isize, count: u64, opens: cython.bint
) -> isize:
    ones: cython.p_const_char = b"\xff\xff\xff\xff\xff\xff\xff\xff\0\0\0\0\0\0\0\0"
    head: u64 = load64(text) & load64(ones + 8 - min(size, 8))
    slots: u64p = cython.cast(u64p, tally.slots.data)
    place: isize = hash >> (64 - tally.bits)
    while slots[place]:
        number: isize = cython.cast(u32, slots[place]) - 1
        entry: Entries = cython.cast(Entries, tally.entries.data) + number
        if (
            slots[place] >> 32 == cython.cast(u32, hash)
            and not (entry.head ^ head | entry.size ^ size | entry.opens ^ opens)
            and (
                size <= 8 or not memcmp(cython.cast(u8p, tally.text.data) + entry.start, text, size)
            )
        ):
            entry.count += count
            return number
        place = (place + 1) & (tally.slots.length - 1)
    cython.cast(Entries, push(tally.entries))[0] = Entry(
        head, count, tally.text.length, size, opens
    )
    tally.text.append(text, size)
    slots[place] = hash << 32 | tally.entries.length
    if 2 * tally.entries.length > tally.slots.length:
        tally.index(tally.entries.length)
    return tally.entries.length - 1
