"""A table of how often each distinct text occurs, in the order in which they were first seen."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.libc.string import memcpy
from cython.cimports.tokenry.native.buffer import Buffer, push, room
from cython.cimports.tokenry.native.hashing import fold, mix
from cython.cimports.tokenry.native.interrupts import Interrupts, check_interrupt
from cython.cimports.tokenry.native.string_table import (
    MOST_QUERIES,
    Entries,
    Queries,
    Query,
    StringTable,
    digest,
    insert,
    prepare,
    text_of,
)
from cython.cimports.tokenry.native.types import isize, u8p, u64, u64p


@cython.final
@cython.cclass
class PieceCounts(StringTable):
    """A table in which each text's value is its count, of 64 bits.

    >>> list(PieceCounts([("to", 1), ("be", 1), ("to", 1)]).items())
    [('to', 2), ('be', 1)]
    """

    def __init__(self, counts: Iterable[tuple[str, int]] = ()) -> None:
        super().__init__()
        memory: Buffer = Buffer(1)
        query = cython.declare(Query)
        for text, count in counts:
            PyErr_CheckSignals()
            encoded: bytes = text.encode(errors="surrogateescape")
            if encoded and count:
                copy = memcpy(room(memory, len(encoded)), cython.cast(u8p, encoded), len(encoded))
                query.text, query.size, query.value = cython.cast(u8p, copy), len(encoded), count
                self.count_all(cython.address(query), 1)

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
            total += entries[at].value * entries[at].size
        return total

    def longest(self) -> int:
        """The bytes of the longest text."""
        entries: Entries = cython.cast(Entries, self.entries.data)
        longest: isize = 0
        at: isize
        for at in range(self.entries.length):
            longest = max(longest, entries[at].size)
        return longest

    def items(self) -> Iterator[tuple[str, int]]:
        """Each text with its count."""
        at: isize
        for at in range(self.entries.length):
            PyErr_CheckSignals()
            entry: Entries = cython.cast(Entries, self.entries.data) + at
            yield text_of(self, entry)[: entry.size].decode("utf-8", "surrogateescape"), entry.value

    def rows(self) -> Buffer:
        """Three 64-bit numbers for each entry: its count, its size in bytes and its text's hash."""
        rows: Buffer = Buffer(3 * cython.sizeof(u64))
        query = cython.declare(Query)
        at: isize
        for at in range(self.entries.length):
            entry: Entries = cython.cast(Entries, self.entries.data) + at
            row: u64p = cython.cast(u64p, push(rows))
            # Unlike the table's own hash, this one is the same in every process.
            query.text, query.size = text_of(self, entry), entry.size
            digest(cython.address(query), 0)
            row[0], row[1], row[2] = entry.value, entry.size, mix(fold(query.hash))
        return rows

    def update(self, other: PieceCounts, chosen: bytes | None = None) -> None:
        """Add another table's entries, or only those whose byte in `chosen` is not 0."""
        wanted: cython.p_const_char = cython.NULL
        if chosen is not None:
            wanted = chosen
        queries = cython.declare(Query[MOST_QUERIES])
        interrupts: Interrupts = Interrupts()
        held: isize = 0
        at: isize
        with cython.nogil:
            for at in range(other.entries.length):
                entry: Entries = cython.cast(Entries, other.entries.data) + at
                query: Queries = queries + held
                query.text, query.size, query.value = text_of(other, entry), entry.size, entry.value
                held += not wanted or wanted[at] != 0
                if held == MOST_QUERIES or at + 1 == other.entries.length:
                    self.count_all(queries, held)
                    held = 0
                check_interrupt(interrupts, 1)

    def __reduce__(self) -> tuple[Any, ...]:
        return PieceCounts, (), (bytes(self.entries), bytes(self.text))

    def __setstate__(self, state: tuple[bytes, bytes]) -> None:
        entries, text = state
        self.entries.append(cython.cast(u8p, entries), len(entries) // self.entries.itemsize)
        self.text.append(cython.cast(u8p, text), len(text))
        self.reserve(self.entries.length)

    def count_all(self, queries: Queries, count: isize) -> cython.int:
        """Add the `value` of each of up to MOST_QUERIES queries to its text's count."""
        prepare(self, queries, count)
        at: isize
        for at in range(count):
            entry: Entries = insert(self, queries + at)
            entry.value += queries[at].value
        return 0
