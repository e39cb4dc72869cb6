"""BPE's loop for short rows of bytes, which are nearly all that a byte-level tokenizer meets.

It gives what `merging` gives, and like that it advances many rows together, one merge each in a
round, with no branch on a look-up. It is about twice as fast, for three reasons:

- A place fits 8 bits, so a key, `rank << 8 | place`, fits 32. A row's least key is then found with
  a few vector instructions, and no tree has to be kept.
- The first keys of a row come straight from a table of all pairs of bytes.
- It keeps no spans, since a symbol's place is that of its first byte.

A row has at most LONGEST_ROW bytes, and ranks must be below MAX_RANK. Keys are padded with NO_KEY
to a whole number of the widest vectors.
"""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

from collections.abc import Sequence

import cython
from cython.cimports.tokenry.native.buffer import Buffer, push, room
from cython.cimports.tokenry.native.byte_merging import (
    PLACE_BITS,
    PLACES,
    BytePair,
    Node,
    Nodes,
    Progress,
    RowPlace,
)
from cython.cimports.tokenry.native.merges import Merges
from cython.cimports.tokenry.native.merging import EDGE
from cython.cimports.tokenry.native.pair_table import (
    PairTable,
    Table,
    candidate,
    hash_pair,
    rank_of,
)
from cython.cimports.tokenry.native.platform import prefetch
from cython.cimports.tokenry.native.types import i32, isize, u32, u32p
from cython.cimports.tokenry.native.vectors import (
    WIDTH,
    Vector,
    v_least32,
    v_load,
    v_min32,
    v_splat,
    v_store,
)

MAX_RANK = 1 << 23  # with the pair table's bias, it leaves PLACE_BITS free
NO_KEY = cython.declare(cython.const[u32], 0xFFFFFF00)  # and any key above it
KEYS_AT_ONCE = cython.declare(cython.const[isize], 16)  # a row's keys are a multiple of this


@cython.final
@cython.cclass
class ByteTables:
    """`ids` are those of the 256 bytes, with -1 for a byte that no row may hold."""

    def __init__(self, pairs: PairTable, ids: Sequence[int]) -> None:
        self.pairs, self.ids = pairs, ids
        self.byte_pairs = Buffer(cython.sizeof(BytePair))
        byte_pairs = cython.cast(cython.pointer[BytePair], self.byte_pairs.fill(256 * 256, 0))
        table: Table = pairs.table()
        index: isize
        for index in range(256 * 256):
            left: u32 = self.ids[index % 256]
            right: u32 = self.ids[index // 256]
            merge: Merges = candidate(
                cython.address(table), hash_pair(cython.address(table), left, right)
            )
            byte_pairs[index] = BytePair(rank_of(merge, left, right) << PLACE_BITS, merge.joined)


@cython.final
@cython.cclass
class ByteMerger:
    """One thread's scratch space. `clear` it, `add_row` for each piece, and then `merge_all`."""

    def __init__(self) -> None:
        self.memory, self.rows = Buffer(4, 1 << 32), Buffer(cython.sizeof(RowPlace))
        self.active = Buffer(cython.sizeof(Progress))

    def clear(self) -> cython.void:
        self.memory.length = self.rows.length = 0

    def add_row(self, tables: ByteTables, text: cython.p_const_uchar, size: isize) -> cython.bint:
        """Add from 1 to LONGEST_ROW bytes, which lie in a Buffer. False if one has no id."""
        key_count: isize = (size + KEYS_AT_ONCE) // KEYS_AT_ONCE * KEYS_AT_ONCE
        needed: isize = key_count + (size + 2) * cython.sizeof(Node) // 4
        keys: u32p = cython.cast(u32p, room(self.memory, needed))
        nodes: Nodes = cython.cast(Nodes, keys + key_count)
        at: isize
        for at in range(KEYS_AT_ONCE * 4 // WIDTH):
            v_store(keys + key_count - KEYS_AT_ONCE + at * WIDTH // 4, v_splat(0xFF))
        byte_pairs = cython.cast(cython.pointer[BytePair], tables.byte_pairs.data)
        ids: cython.pointer[i32] = tables.ids
        union: i32 = 0  # of the ids, so it is negative if one of them is
        for at in range(size):
            pair: BytePair = byte_pairs[text[at] + 256 * text[at + 1]]
            keys[at + 1] = pair.key | (at + 1)
            nodes[at + 1] = Node(ids[text[at]], pair.joined, at, at + 2)
            union |= ids[text[at]]
        if union < 0:
            return False
        keys[0] = keys[size] = NO_KEY
        nodes[0], nodes[size + 1] = Node(EDGE, 0, 0, 1), Node(EDGE, 0, size, 0)
        start: isize = self.memory.length
        cython.cast(cython.pointer[RowPlace], push(self.rows))[0] = RowPlace(
            start, start + key_count
        )
        self.memory.length += needed
        return True

    def merge_all(self, tables: ByteTables) -> cython.int:
        table: Table = tables.pairs.table()
        count: isize = self.rows.length
        active = cython.cast(cython.pointer[Progress], room(self.active, count))
        memory: u32p = cython.cast(u32p, self.memory.data)
        index: isize
        for index in range(count):
            row: RowPlace = cython.cast(cython.pointer[RowPlace], self.rows.data)[index]
            active[index].keys, active[index].nodes = (
                memory + row.keys,
                cython.cast(Nodes, memory + row.nodes),
            )
        while True:
            count = _choose(active, count)
            if not count:
                return 0
            for index in range(count):
                _join(cython.address(table), active + index)
            for index in range(count):
                _give_keys(active + index)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _choose(active: cython.pointer[Progress], count: isize) -> isize:
    """Find each row's least key, keep the rows that can merge, and return how many they are."""
    kept: isize = 0
    index: isize
    at: isize
    for index in range(count):
        keys: u32p = active[index].keys
        nodes: Nodes = active[index].nodes
        least: Vector = v_load(keys)
        for at in range(1, KEYS_AT_ONCE * 4 // WIDTH):
            least = v_min32(least, v_load(keys + at * WIDTH // 4))
        more: u32p = keys + KEYS_AT_ONCE
        while more < cython.cast(u32p, nodes):
            for at in range(KEYS_AT_ONCE * 4 // WIDTH):
                least = v_min32(least, v_load(more + at * WIDTH // 4))
            more += KEYS_AT_ONCE
        best: u32 = v_least32(least)
        active[kept].keys, active[kept].nodes, active[kept].best = keys, nodes, best
        kept += best < NO_KEY
    return kept


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _join(table: cython.pointer[Table], row: cython.pointer[Progress]) -> cython.void:
    """Join a row's best pair, and start fetching the merges of the two pairs that this makes."""
    nodes: Nodes = row.nodes
    place: isize = row.best % PLACES
    joined: u32 = nodes[place].joined
    before: isize = nodes[place].previous
    absorbed: isize = nodes[place].next
    after: isize = nodes[absorbed].next
    first: Merges = candidate(table, hash_pair(table, nodes[before].id, joined))
    second: Merges = candidate(table, hash_pair(table, joined, nodes[after].id))
    prefetch(first)
    prefetch(second)
    nodes[place].id, nodes[place].next, nodes[after].previous = joined, after, place
    row.keys[absorbed] = NO_KEY
    row.before, row.candidates[0], row.candidates[1] = before, first, second


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _give_keys(row: cython.pointer[Progress]) -> cython.void:
    """Give keys to the two pairs that the latest merge made."""
    nodes: Nodes = row.nodes
    keys: u32p = row.keys
    place: isize = row.best % PLACES
    before: isize = row.before
    first: Merges = row.candidates[0]
    second: Merges = row.candidates[1]
    joined: u32 = nodes[place].id
    first_rank: u32 = rank_of(first, nodes[before].id, joined)
    second_rank: u32 = rank_of(second, joined, nodes[nodes[place].next].id)
    nodes[before].joined, nodes[place].joined = first.joined, second.joined
    keys[before], keys[place] = first_rank << PLACE_BITS | before, second_rank << PLACE_BITS | place
