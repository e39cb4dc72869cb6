"""BPE's loop for short rows of bytes, which are nearly all that a byte-level tokenizer meets.

It gives what `merging` gives, and like that it advances many rows together, one merge each in a
round, with no branch on a look-up. It is about twice as fast, for three reasons:

- A place fits 8 bits, so a key, `rank << 8 | place`, fits 32. A row's least key is then found with
  a few vector instructions, and no tree has to be kept.
- The first keys of a row come straight from a table of all pairs of bytes.
- Its table of pairs is small enough for the processor's cache: a slot is one 64-bit number, and the
  caller leaves out the merges that can never happen.

A row has at most LONGEST_ROW bytes, and its keys are padded with NO_KEY to whole vectors. It keeps
no spans, since a symbol's place is that of its first byte.
"""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

import cython
from cython.cimports.tokenry.native.buffer import Buffer, push, room
from cython.cimports.tokenry.native.byte_merging import (
    LONGEST_ROW,
    MOST_IDS,
    Node,
    Nodes,
    Progress,
    RowPlace,
)
from cython.cimports.tokenry.native.byte_tables import (
    NO_ID,
    NO_KEY,
    PLACE_BITS,
    PLACES,
    ByteTables,
    key_in,
    packed,
    slot_of,
    table_of,
)
from cython.cimports.tokenry.native.memory import select
from cython.cimports.tokenry.native.pair_table import (
    Table,
    hash_pair,
    slot_number,
)
from cython.cimports.tokenry.native.platform import prefetch
from cython.cimports.tokenry.native.sure_letters import NO_BYTE, Letter, SureLetters, is_sure
from cython.cimports.tokenry.native.types import i32, isize, u8, u32, u32p, u64p
from cython.cimports.tokenry.native.utf8 import first_byte, write_utf8
from cython.cimports.tokenry.native.vectors import (
    WIDTH,
    Vector,
    v_least32,
    v_load,
    v_min32,
    v_splat,
    v_store,
)

KEYS_AT_ONCE = cython.declare(cython.const[isize], 16)  # a row's keys are a multiple of this


@cython.final
@cython.cclass
class ByteMerger:
    """One thread's scratch space. `clear` it, `add_row` for each piece, and then `merge_all`."""

    def __init__(self) -> None:
        self.memory, self.rows = Buffer(4, 1 << 32), Buffer(cython.sizeof(RowPlace))
        self.active, self.unkeyed = Buffer(cython.sizeof(Progress)), Buffer(cython.sizeof(RowPlace))

    def clear(self) -> cython.void:
        self.memory.length = self.rows.length = self.unkeyed.length = 0

    def add_row(self, tables: ByteTables, text: cython.p_const_uchar, size: isize) -> cython.bint:
        """Add from 1 to LONGEST_ROW bytes, which lie in a Buffer. False if one has no id."""
        start: isize = _open_row(self, size)
        keys: u32p = cython.cast(u32p, self.memory.data) + start
        nodes: Nodes = cython.cast(Nodes, keys + _key_count(size))
        at: isize
        byte_pairs: u32p = cython.cast(u32p, tables.byte_pairs.data)
        ids: cython.pointer[i32] = tables.ids
        union: i32 = 0  # of the ids, so it is negative if one of them is
        for at in range(size):
            id: i32 = ids[text[at]]
            keys[at + 1] = byte_pairs[text[at] + 256 * text[at + 1]] | (at + 1)
            nodes[at + 1] = Node(id, at, at + 2)
            union |= id
        if union < 0:
            return False
        _close_row(self, size)
        return True

    def add_letters(
        self, tables: ByteTables, sure: SureLetters, chars: cython.p_const_uint, count: isize
    ) -> cython.bint:
        """As `add_row`, but a letter that is sure to form is one symbol: places are not bytes."""
        ids = cython.declare(i32[MOST_IDS])
        size: isize = _first_symbols(tables, sure, chars, count, ids)
        if size > LONGEST_ROW:
            return False
        start: isize = _open_row(self, size)
        keys: u32p = cython.cast(u32p, self.memory.data) + start
        nodes: Nodes = cython.cast(Nodes, keys + _key_count(size))
        table: Table = table_of(tables)
        ids[size] = NO_ID
        union: i32 = 0
        at: isize
        for at in range(size):
            nodes[at + 1] = Node(ids[at], at, at + 2)
            keys[at + 1] = slot_number(
                cython.address(table), hash_pair(cython.address(table), ids[at], ids[at + 1])
            )
            prefetch(cython.cast(u64p, tables.slots.data) + keys[at + 1])
            union |= ids[at]
        if union < 0:
            return False
        _close_row(self, size)
        self.unkeyed.append(
            cython.cast(cython.pointer[RowPlace], self.rows.data) + self.rows.length - 1, 1
        )
        return True

    def merge_all(self, tables: ByteTables) -> cython.int:
        table: Table = table_of(tables)
        slots: u64p = cython.cast(u64p, tables.slots.data)
        joined: u32p = (
            cython.NULL if tables.joined is None else cython.cast(u32p, tables.joined.data)
        )
        count: isize = self.rows.length
        active = cython.cast(cython.pointer[Progress], room(self.active, count))
        memory: u32p = cython.cast(u32p, self.memory.data)
        index: isize
        for index in range(self.unkeyed.length):
            _give_first_keys(
                memory, cython.cast(cython.pointer[RowPlace], self.unkeyed.data)[index], slots
            )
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
                _join(cython.address(table), slots, joined, active + index)
            for index in range(count):
                _give_keys(active + index)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _key_count(size: isize) -> isize:
    return (size + KEYS_AT_ONCE) // KEYS_AT_ONCE * KEYS_AT_ONCE


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _open_row(merger: ByteMerger, size: isize) -> isize:
    """Make room for a row of `size` symbols, and pad its keys. Returns where it starts."""
    keys: u32p = cython.cast(u32p, room(merger.memory, _key_count(size) + 2 * (size + 2)))
    at: isize
    for at in range(KEYS_AT_ONCE * 4 // WIDTH):
        v_store(keys + _key_count(size) - KEYS_AT_ONCE + at * WIDTH // 4, v_splat(0xFF))
    return merger.memory.length


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _close_row(merger: ByteMerger, size: isize) -> cython.int:
    """Give the row that was opened its edges, and keep it. A node is two 32-bit numbers."""
    start: isize = merger.memory.length
    keys: u32p = cython.cast(u32p, merger.memory.data) + start
    nodes: Nodes = cython.cast(Nodes, keys + _key_count(size))
    keys[0] = keys[size] = NO_KEY
    nodes[0], nodes[size + 1] = Node(NO_ID, 0, 1), Node(NO_ID, size, 0)
    cython.cast(cython.pointer[RowPlace], push(merger.rows))[0] = RowPlace(
        start, start + _key_count(size)
    )
    merger.memory.length += _key_count(size) + 2 * (size + 2)
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _first_symbols(
    tables: ByteTables,
    sure: SureLetters,
    chars: cython.p_const_uint,
    count: isize,
    ids: cython.pointer[i32],
) -> isize:
    """Write the ids of letters and bytes, and count them. It stops once they are too many.

    The processor cannot predict which letters are sure. So four bytes' ids are always written, and
    the letter's id then replaces the first, or does not.
    """
    letters = cython.cast(cython.pointer[Letter], sure.letters.data)
    encoded = cython.declare(u8[4], [0, 0, 0, 0])
    before: u8 = NO_BYTE
    size: isize = 0
    at: isize = 0
    index: isize
    while at < count and size <= LONGEST_ROW:
        c: u32 = chars[at]
        at += 1
        width: isize = write_utf8(encoded, c)
        after: u8 = first_byte(chars[at]) if at < count else NO_BYTE
        letter: Letter = letters[c if c < 0x10000 else 0]  # ASCII has no entries
        is_whole: cython.bint = is_sure(sure, letter, before, encoded[0], encoded[width - 1], after)
        for index in range(4):
            ids[size + index] = tables.ids[encoded[index]]
        ids[size] = select(is_whole, letter.id, ids[size])
        size += select(is_whole, 1, width)
        before = encoded[width - 1]
    return size


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _give_first_keys(memory: u32p, row: RowPlace, slots: u64p) -> cython.void:
    """Replace the numbers of slots, which have been fetched by now, with keys."""
    keys: u32p = memory + row.keys
    nodes: Nodes = cython.cast(Nodes, memory + row.nodes)
    at: u32 = 1
    while nodes[at + 1].next:
        keys[at] = key_in(slots[keys[at]], packed(nodes[at].id, nodes[at + 1].id)) | at
        at += 1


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
def _join(
    table: cython.pointer[Table], slots: u64p, tokens: u32p, row: cython.pointer[Progress]
) -> cython.void:
    """Join a row's best pair, and start fetching the slots of the two pairs that this makes."""
    nodes: Nodes = row.nodes
    place: isize = row.best % PLACES
    joined: u32 = tokens[row.best >> PLACE_BITS] if tokens else row.best >> PLACE_BITS
    before: isize = nodes[place].previous
    absorbed: isize = nodes[place].next
    after: isize = nodes[absorbed].next
    left: u32 = nodes[before].id
    right: u32 = nodes[after].id
    nodes[place].id, nodes[place].next, nodes[after].previous = joined, after, place
    row.keys[absorbed], row.before = NO_KEY, before
    row.pairs[0], row.pairs[1] = packed(left, joined), packed(joined, right)
    first: u64p = slot_of(table, slots, left, joined)
    second: u64p = slot_of(table, slots, joined, right)
    prefetch(first)
    prefetch(second)
    row.slots[0], row.slots[1] = first, second


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _give_keys(row: cython.pointer[Progress]) -> cython.void:
    """Give keys to the two pairs that the latest merge made."""
    keys: u32p = row.keys
    place: u32 = row.best % PLACES
    before: u32 = row.before
    first: u32 = key_in(row.slots[0][0], row.pairs[0]) | before
    second: u32 = key_in(row.slots[1][0], row.pairs[1]) | place
    keys[before], keys[place] = first, second
