"""BPE's loop. The plain version, for one row of symbols:

    while some two neighbours have a merge:
        join the two whose merge has the lowest rank, the leftmost of equals

A merge cannot start until the look-ups of the one before it have come back from memory, and a
mispredicted branch throws away the look-ups that are under way. So:

- Many rows advance together, one merge each in a round. A look-up takes two reads, the bucket and
  the slot. Each is asked for in one loop over the rows, and used in the next.
- No branch depends on a look-up. A pair with no merge just has the highest rank.
- A row is a linked list, and each pair has a key: `rank << 32 | place`. The least key is then the
  best pair, with ties going left.
- The least key is kept in a tournament tree. A row of up to ROOT keys is only the root, which is
  searched whole. A longer one has levels above it, in which a key is the least of FAN keys below.
- Keys are compared as doubles, whose minimum is one instruction. Positive doubles sort as their
  bits do. RANK_BIAS keeps a key above the subnormal ones, which are slow, and NO_RANK below NaN.

Ids must be below EDGE.
"""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

from collections.abc import Iterable

import cython
from cython.cimports.tokenry.native.buffer import Buffer, room
from cython.cimports.tokenry.native.interrupts import Interrupts, check_interrupt
from cython.cimports.tokenry.native.memory import load64
from cython.cimports.tokenry.native.merges import Merges
from cython.cimports.tokenry.native.merging import (
    BARRED,
    EDGE,
    ORDINARY,
    Row,
    Rows,
    Symbol,
    Symbols,
    add_symbol,
    end_row,
)
from cython.cimports.tokenry.native.pair_table import (
    NO_RANK,
    RANK_BIAS,
    PairTable,
    Table,
    bucket_of,
    candidate,
    hash_pair,
    rank_of,
)
from cython.cimports.tokenry.native.platform import prefetch
from cython.cimports.tokenry.native.types import isize, u32, u64, u64p

FAN = cython.declare(cython.const[u32], 8)
ROOT = cython.declare(cython.const[u32], 12)
NO_KEY = cython.declare(cython.const[u64], 0x3FFFFFFFFFFFFFFF)  # NO_RANK, at the last place


@cython.final
@cython.cclass
class Merger:
    """One thread's scratch space. `clear` it, `add_symbol` and `end_row`, and then `merge_all`.

    A caller that decides about each merge calls `start` instead, and then `merge_best` or
    `skip_best` on a row for as long as it `can_merge`.
    """

    def __init__(self) -> None:
        self.symbols, self.rows = Buffer(cython.sizeof(Symbol), 1 << 31), Buffer(cython.sizeof(Row))
        self.active, self.keys = Buffer(cython.sizeof(Rows)), Buffer(8)

    def clear(self) -> cython.int:
        self.symbols.length = self.rows.length = self.row_start = 0
        return add_symbol(self, EDGE, 0, 0)

    def merge_all(
        self, pairs: PairTable, permissions: cython.p_const_uchar, interrupts: Interrupts
    ) -> cython.int:
        """Finish every row. If there are `permissions`, by id, no merge makes a barred token."""
        count: isize = self.start(pairs, interrupts)
        active = cython.cast(cython.pointer[Rows], self.active.data)
        table: Table = pairs.table()
        index: isize
        while count:
            for index in range(count):
                row: Rows = active[index]
                if permissions and _is_barred(row, permissions):
                    _skip(pairs, row)
                else:
                    _join(cython.address(table), row)
            for index in range(count):
                if active[index].absorbed != active[index].place:
                    _fetch_new_pairs(cython.address(table), active[index])
            remaining: isize = 0
            for index in range(count):
                row = active[remaining] = active[index]
                remaining += _update_tree(row)
            count = remaining
            check_interrupt(interrupts, count + 16)
        return 0

    def start(self, pairs: PairTable, interrupts: Interrupts) -> isize:
        """Find each row's best pair. Lists the rows that can merge in `active`, and counts them."""
        table: Table = pairs.table()
        symbols: Symbols = cython.cast(Symbols, self.symbols.data)
        index: isize
        for index in range(self.symbols.length - 1):
            _ask(cython.address(table), symbols + index, symbols + index + 1)
        for index in range(self.symbols.length - 1):
            _fetch(cython.address(table), symbols + index)
        check_interrupt(interrupts, self.symbols.length // 4)

        active = cython.cast(cython.pointer[Rows], room(self.active, self.rows.length))
        # With FAN = 8, a tree's upper levels and padding add less than a quarter and three roots.
        most_keys: isize = self.symbols.length * 5 // 4 + 3 * ROOT * self.rows.length
        keys: u64p = cython.cast(u64p, room(self.keys, most_keys))
        count: isize = 0
        place: isize
        for index in range(self.rows.length):
            row: Rows = cython.cast(Rows, self.rows.data) + index
            row.keys, row.symbols, row.last, row.met_special = keys, symbols, cython.NULL, False
            size: isize = row.count - 1
            _clear(keys, ROOT)
            for place in range(1, size):
                symbols[place].previous, symbols[place].next = place - 1, place + 1
                keys[place] = _key(symbols, place, place + 1)
            root: u64p = _fill_tree(row)
            active[count] = row
            count += _choose(row, root)
            keys, symbols = root + ROOT, symbols + size
            check_interrupt(interrupts, size // 4)
        return count

    def steps(self, pairs: PairTable, ids: Iterable[int]) -> list[tuple[int, int, int]]:
        """Each merge of one row, as the index of its left symbol at that time, its id and its rank.

        >>> from tokenry.native.merges import MergeList
        >>> from tokenry.native.pair_table import PairTable
        >>> pairs = PairTable(MergeList.of([(1, 2, 3, 0), (0, 3, 4, 1)]))
        >>> Merger().steps(pairs, [0, 1, 2])
        [(1, 3, 0), (0, 4, 1)]
        """
        self.clear()
        for id in ids:
            add_symbol(self, id, 0, 0)
        end_row(self)
        self.start(pairs, Interrupts())
        row: Rows = cython.cast(Rows, self.rows.data)
        places = list(range(1, row.count - 1))
        steps = []
        while row.can_merge:
            index = places.index(row.place)
            del places[index + 1]
            merge_best(pairs, row)
            steps.append((index, row.last.joined, row.last.rank - RANK_BIAS))
        return steps


def merge_best(pairs: PairTable, row: Rows) -> cython.void:
    """Join the pair at `row.place`, which is the best unless the caller has set another."""
    table: Table = pairs.table()
    _join(cython.address(table), row)
    _fetch_new_pairs(cython.address(table), row)
    _update_tree(row)


def skip_best(pairs: PairTable, row: Rows) -> cython.void:
    """Pass over the best pair, until one of its symbols changes or it is restored."""
    _skip(pairs, row)
    _update_tree(row)


def restore(pairs: PairTable, row: Rows, place: u32) -> cython.void:
    """Bring back a pair that was skipped since the row's last merge. It may become the best."""
    table: Table = pairs.table()
    left: Symbols = row.symbols + place
    _ask(cython.address(table), left, row.symbols + left.next)
    _fetch(cython.address(table), left)
    row.place = row.absorbed = place
    _update_tree(row)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_barred(row: Rows, permissions: cython.p_const_uchar) -> cython.bint:
    permission: cython.int = permissions[row.symbols[row.place].merge.joined]
    row.met_special |= permission != ORDINARY
    return permission == BARRED


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _skip(pairs: PairTable, row: Rows) -> cython.void:
    row.absorbed, row.symbols[row.place].merge = (
        row.place,
        cython.cast(Merges, pairs.slots.data) + pairs.slots.length - 1,
    )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _join(table: cython.pointer[Table], row: Rows) -> cython.void:
    """Join the best pair, and start looking up the two pairs that this makes."""
    symbols: Symbols = row.symbols
    best: Symbols = symbols + row.place
    after: isize = symbols[best.next].next
    row.absorbed, row.last = best.next, best.merge
    best.id, best.next = best.merge.joined, after
    symbols[after].previous = row.place
    _ask(table, symbols + best.previous, best)
    _ask(table, best, symbols + after)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _ask(table: cython.pointer[Table], left: Symbols, right: Symbols) -> cython.void:
    """The first half of a look-up. Until the second, the symbol's `merge` holds the pair's hash."""
    hash: u64 = hash_pair(table, left.id, right.id)
    left.merge = cython.cast(Merges, hash)
    prefetch(table.buckets + bucket_of(table, hash))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _fetch(table: cython.pointer[Table], left: Symbols) -> cython.void:
    """The second half of a look-up."""
    left.merge = candidate(table, cython.cast(u64, left.merge))
    prefetch(left.merge)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _fetch_new_pairs(table: cython.pointer[Table], row: Rows) -> cython.void:
    joined: Symbols = row.symbols + row.place
    _fetch(table, joined)
    _fetch(table, row.symbols + joined.previous)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _key(symbols: Symbols, left: isize, right: isize) -> u64:
    return rank_of(symbols[left].merge, symbols[left].id, symbols[right].id) << 32 | left


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _clear(keys: u64p, count: isize) -> cython.void:
    index: isize
    for index in range(count):
        keys[index] = NO_KEY


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _fill_tree(row: Rows) -> u64p:
    """Make the levels above the pairs' own keys, each after the one below. Returns the root."""
    level: u64p = row.keys
    size: u32 = row.count - 1
    block: u32
    while size > ROOT:
        _clear(level + size, FAN)
        size = _blocks(size)
        above: u64p = level + size * FAN
        _clear(above, ROOT)
        for block in range(size):
            above[block] = _least(level + block * FAN, FAN)
        level = above
    return level


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _update_tree(row: Rows) -> cython.bint:
    """Carry up the three keys that a merge has changed, and choose the next pair."""
    symbols: Symbols = row.symbols
    level: u64p = row.keys
    place: isize = row.place
    before: isize = symbols[place].previous
    absorbed: isize = row.absorbed
    level[absorbed] = NO_KEY
    level[before] = _key(symbols, before, place)
    level[place] = _key(symbols, place, symbols[place].next)
    size: u32 = row.count - 1
    while size > ROOT:
        size = _blocks(size)
        above: u64p = level + size * FAN
        before, place, absorbed = before // FAN, place // FAN, absorbed // FAN
        above[before] = _least(level + before * FAN, FAN)
        above[place] = _least(level + place * FAN, FAN)
        above[absorbed] = _least(level + absorbed * FAN, FAN)
        level = above
    return _choose(row, level)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _choose(row: Rows, root: u64p) -> cython.bint:
    """Note the best pair. Returns whether it has a merge."""
    best: u64 = _least(root, ROOT)
    row.place, row.can_merge = cython.cast(u32, best), best >> 32 < NO_RANK
    return row.can_merge


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _least(keys: u64p, count: isize) -> u64:
    """The least of an even number of keys. Two running minimums halve the wait for the result."""
    numbers: cython.p_double = cython.cast(cython.p_double, keys)
    even: cython.double = numbers[0]
    odd: cython.double = numbers[1]
    index: isize
    for index in range(1, count // 2):
        even, odd = min(numbers[2 * index], even), min(numbers[2 * index + 1], odd)
    even = min(even, odd)
    return load64(cython.address(even))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _blocks(size: u32) -> u32:
    return (size + FAN - 1) // FAN
