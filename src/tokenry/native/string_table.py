"""A hash table from strings of bytes to 64-bit values, which keeps the order of insertion.

The plain version is a dict: `entries` is the list of items, and `slots` is an open-addressed index
into that list, searched by linear probing. A large table mostly waits for memory, so:

- A slot holds half of its string's hash in the high 32 bits, beside the entry's number (from 1) in
  the low 32. A probe that fails seldom reads an entry.
- An entry holds the first HEAD bytes of its string. A short string never reads `text`.
- Callers look up many strings at once. `prepare` fetches all their slots and entries together, and
  `find` or `insert` then runs at the speed of the processor's cache.

At least half of the slots are free, which ends every probe.
"""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

import cython
from cython.cimports.tokenry.native.buffer import Buffer, push
from cython.cimports.tokenry.native.interrupts import check_signals
from cython.cimports.tokenry.native.string_table import (
    MOST_QUERIES,
    Entries,
    Entry,
    Queries,
    Query,
    digest,
    insert,
    prepare,
    text_of,
)
from cython.cimports.tokenry.native.strings import String, Strings, string_at
from cython.cimports.tokenry.native.types import isize, u64p

MAX_SIZE = (1 << 32) - 1  # bytes of all the strings, since an entry's `start` has 32 bits


@cython.auto_pickle(True)
@cython.cclass
class StringTable:
    def __init__(self, capacity: isize = 64) -> None:
        self.entries, self.text = Buffer(cython.sizeof(Entry)), Buffer(1, MAX_SIZE)
        self.slots, self.bits = Buffer(8), 4
        self.seed = hash(__name__) % 2**64  # differs by process, so no file can aim to collide
        self.reserve(capacity)

    def __len__(self) -> int:
        return self.entries.length

    def reserve(self, capacity: isize) -> cython.int:
        """Make the slots anew, with room for more than this many entries."""
        while cython.cast(isize, 1) << self.bits <= 2 * capacity:
            self.bits += 1
        slots: u64p = cython.cast(u64p, self.slots.fill(cython.cast(isize, 1) << self.bits, 0))
        query = cython.declare(Query)
        at: isize
        for at in range(self.entries.length):
            entry: Entries = cython.cast(Entries, self.entries.data) + at
            query.text, query.size = text_of(self, entry), entry.size
            digest(cython.address(query), self.seed)
            place: isize = query.hash >> (64 - self.bits)
            while slots[place]:
                place = (place + 1) & (self.slots.length - 1)
            slots[place] = query.hash << 32 | (at + 1)
        return 0

    def add(self, query: Queries, slot: u64p) -> Entries:
        """Give a new string an entry, in the free slot that was found for it."""
        entry: Entries = cython.cast(Entries, push(self.entries))
        entry.head, entry.value = query.head, 0
        entry.start, entry.size = self.text.length, query.size
        self.text.append(query.text, query.size)
        slot[0] = query.hash << 32 | self.entries.length
        if 2 * self.entries.length > self.slots.length:
            self.reserve(self.entries.length)
        return entry

    def add_numbered(self, strings: Strings) -> cython.int:
        """Give each string but the empty ones its index as its value. Of copies, the last wins."""
        queries = cython.declare(Query[MOST_QUERIES])
        count: isize = 0
        index: isize
        at: isize
        for index in range(strings.count):
            check_signals(index)
            string: String = string_at(strings, index)
            query: Queries = queries + count
            query.text, query.size, query.value = string.data, string.size, index
            count += string.size > 0
            if count == MOST_QUERIES or index + 1 == strings.count:
                prepare(self, queries, count)
                for at in range(count):
                    insert(self, queries + at).value = queries[at].value
                count = 0
        return 0
