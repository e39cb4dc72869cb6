"""How often each distinct text occurs, in 64-bit counts and in the order of first sight."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.libc.string import memcmp
from cython.cimports.tokenry.engine.buffer import Buffer, push
from cython.cimports.tokenry.engine.native import (
    hash_bytes,
    isize,
    load64,
    mix,
    prefetch,
    u8,
    u8p,
    u32,
    u64,
    u64p,
)
from cython.cimports.tokenry.engine.tally import AHEAD, HEAD, Entries, Entry, Item, Items, text_of

MAX_SIZE = (1 << 32) - 1  # bytes of distinct text
ROUND = cython.declare(cython.const[isize], 1 << 20)  # entries between two checks for Ctrl-C
_MASK = cython.declare(u8[32], [0xFF] * 16 + [0] * 16)


@cython.final
@cython.cclass
class Tally:
    """An open-addressed table. A slot holds half a hash, and an entry's number counted from 1.

    >>> list(Tally([("to", 1), ("be", 1), ("to", 1)]).items())
    [('to', 2), ('be', 1)]
    """

    def __init__(self, counts: Iterable[tuple[str, int]] = ()) -> None:
        self.entries, self.text = Buffer(cython.sizeof(Entry)), Buffer(1, MAX_SIZE)
        self.slots, self.bits = Buffer(8), 0
        self.index(64)
        for text, count in counts:
            PyErr_CheckSignals()
            encoded: bytes = text.encode(errors="surrogateescape")
            if encoded and count:
                self.insert(encoded + bytes(HEAD), len(encoded), count)

    def __len__(self) -> int:
        return self.entries.length

    @property
    def size(self) -> int:
        """The bytes of the distinct texts."""
        return self.text.length

    def total(self) -> int:
        """The bytes of all the text that was counted."""
        entries: Entries = cython.cast(Entries, self.entries.data)
        total: u64 = 0
        at: isize
        for at in range(self.entries.length):
            total += entries[at].count * entries[at].size
        return total

    def items(self) -> Iterator[tuple[str, int]]:
        at: isize
        for at in range(self.entries.length):
            PyErr_CheckSignals()
            entry: Entries = cython.cast(Entries, self.entries.data) + at
            yield text_of(self, entry)[: entry.size].decode("utf-8", "surrogateescape"), entry.count

    def rows(self) -> Buffer:
        """Three 64-bit numbers for each entry: its count, its size in bytes and its text's hash."""
        rows: Buffer = Buffer(24)
        at: isize
        for at in range(self.entries.length):
            entry: Entries = cython.cast(Entries, self.entries.data) + at
            row: u64p = cython.cast(u64p, push(rows))
            # Not the table's own hash, or entries chosen by it would crowd into few slots.
            hash: u64 = _hash_of(self, entry)
            row[0], row[1], row[2] = entry.count, entry.size, mix(hash ^ hash >> 32)
        return rows

    def update(self, other: Tally, chosen: bytes | None = None) -> None:
        """Add another tally's entries, or only those whose byte in `chosen` is not 0."""
        wanted: cython.p_const_char = cython.NULL
        if chosen is not None:
            wanted = chosen
        items = cython.declare(Item[128])
        held: isize = 0
        at: isize
        with cython.nogil:
            for at in range(other.entries.length):
                entry: Entries = cython.cast(Entries, other.entries.data) + at
                item: Items = items + held
                item.text, item.size, item.count = text_of(other, entry), entry.size, entry.count
                held += not wanted or wanted[at] != 0
                if held == AHEAD or at + 1 == other.entries.length:
                    self.insert_all(items, held)
                    held = 0
                if at % ROUND == ROUND - 1:
                    with cython.gil:
                        PyErr_CheckSignals()

    def __reduce__(self) -> tuple[Any, ...]:
        return Tally, (), (bytes(self.entries), bytes(self.text))

    def __setstate__(self, state: tuple[bytes, bytes]) -> None:
        entries, text = state
        self.entries.append(cython.cast(u8p, entries), len(entries) // self.entries.itemsize)
        self.text.append(cython.cast(u8p, text), len(text))
        self.index(self.entries.length)

    def insert(self, text: cython.p_const_uchar, size: isize, count: u64) -> isize:
        """Count a text, and give the number of its entry."""
        item = cython.declare(Item)
        item.text, item.size, item.count = text, size, count
        _digest(cython.address(item))
        return _insert(self, cython.address(item))

    def insert_all(self, items: Items, count: isize) -> cython.int:
        """Count up to AHEAD texts. Their slots and entries are waited for all at once."""
        slots: u64p = cython.cast(u64p, self.slots.data)
        entries: Entries = cython.cast(Entries, self.entries.data)
        shift: cython.int = 64 - self.bits
        at: isize
        for at in range(count):
            _digest(items + at)
            prefetch(slots + (items[at].hash >> shift))
        for at in range(count):
            prefetch(entries + cython.cast(u32, slots[items[at].hash >> shift]) - 1)
        for at in range(count):
            _insert(self, items + at)
        return 0

    def index(self, capacity: isize) -> cython.int:
        """Make the slots anew, with room for more than this many entries."""
        while cython.cast(isize, 1) << self.bits <= 2 * capacity:
            self.bits += 1
        slots: u64p = cython.cast(u64p, self.slots.fill(cython.cast(isize, 1) << self.bits, 0))
        at: isize
        for at in range(self.entries.length):
            hash: u64 = _hash_of(self, cython.cast(Entries, self.entries.data) + at)
            place: isize = hash >> (64 - self.bits)
            while slots[place]:
                place = (place + 1) & (self.slots.length - 1)
            slots[place] = hash << 32 | (at + 1)
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _digest(item: Items) -> cython.void:
    """Fill in the head and the hash, with no branch on the size of a short text."""
    mask: u8p = _MASK + HEAD - min(item.size, HEAD)
    low: u64 = load64(item.text) & load64(mask)
    high: u64 = load64(item.text + 8) & load64(mask + 8)
    hash: u64 = mix(low + item.size)
    if item.size > HEAD:
        hash ^= hash_bytes(item.text + HEAD, item.size - HEAD)
    item.head[0], item.head[1] = low, high
    item.hash = mix(hash ^ hash >> 32 ^ mix(high) >> 5)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _hash_of(tally: Tally, entry: Entries) -> u64:
    item = cython.declare(Item)
    item.text, item.size = text_of(tally, entry), entry.size
    _digest(cython.address(item))
    return item.hash


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _insert(tally: Tally, item: Items) -> isize:
    slots: u64p = cython.cast(u64p, tally.slots.data)
    place: isize = item.hash >> (64 - tally.bits)
    while slots[place]:
        number: isize = cython.cast(u32, slots[place]) - 1
        entry: Entries = cython.cast(Entries, tally.entries.data) + number
        if (
            slots[place] >> 32 == cython.cast(u32, item.hash)
            and not entry.head[0] ^ item.head[0] | entry.head[1] ^ item.head[1]
            and entry.size == item.size
            and (item.size <= HEAD or not memcmp(text_of(tally, entry), item.text, item.size))
        ):
            entry.count += item.count
            return number
        place = (place + 1) & (tally.slots.length - 1)
    return _add(tally, item, place)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _add(tally: Tally, item: Items, place: isize) -> isize:
    entry: Entries = cython.cast(Entries, push(tally.entries))
    entry.head, entry.count = item.head, item.count
    entry.start, entry.size = tally.text.length, item.size
    tally.text.append(item.text, item.size)
    cython.cast(u64p, tally.slots.data)[place] = item.hash << 32 | tally.entries.length
    if 2 * tally.entries.length > tally.slots.length:
        tally.index(tally.entries.length)
    return tally.entries.length - 1
