"""Keeps the count of every pair of neighbouring tokens true through merges. The plain version:

    counts = Counter()
    for tokens, count in pieces:
        for pair in pairwise(tokens):
            counts[pair] += count
    # and after each merge, replace the pair in every piece and count again

Here a merge visits only the places where its pair occurs, and corrects the counts of the pairs on
each side. So it costs the same in one huge piece as in many short ones.

All the pieces lie in one row of cells, a cell for each symbol that they start with. A token takes
the cells of its symbols, and no cell ever moves. For "hugs", which occurs 5 times:

    at first            (h,u) 5     (u,g) 5      (g,s) 5     NO_PAIR 5
    after merging u g   (h,ug) 5    (ug,s) 5     INSIDE 2    NO_PAIR 5

The tricks:

- A longer token has its length in its second and its last cell. That leads to its neighbours in
  both directions, without links.
- Each pair has a list of its places, and nothing is ever removed from one. A place that the pair
  has left is passed over, since its cell names another pair.
- All of a pair's places arise at once, at the start or in the merge that makes its newer token. So
  each list is made once, at its exact size, in one shared array.
- Every pair that a merge makes holds the new token. So the other token and its side index an array
  of those pairs' numbers, and a merge needs no hashing.
- A merge mostly waits for memory. So it takes its places in groups, and first finds those that the
  pair has not left, with no branch. The processor then fetches all of a group's cells at once.
- At the start a few pairs occur very often. `recent` spares those the look-up in `numbers`. Without
  it, training on Chinese takes 7% more instructions.

A merge removes one token and lists at most two places, so there are at most three places for each
cell. Places have 32 bits, which gives MAX_CELLS. A cell with NO_PAIR lies before the first piece
and after the last, so a token's neighbours can always be read.
"""

import cython
from cython.cimports.tokenry.native.buffer import Buffer, push, room
from cython.cimports.tokenry.native.interrupts import check_signals
from cython.cimports.tokenry.native.platform import prefetch
from cython.cimports.tokenry.native.string_table import (
    HEAD,
    Entries,
    Query,
    StringTable,
    digest,
    insert,
    text_of,
)
from cython.cimports.tokenry.native.types import isize, u8p, u32, u32p, u64, u64p
from cython.cimports.tokenry.training.bpe.pairs import (
    AFTER,
    AHEAD,
    BEFORE,
    FIRST_PAIR,
    GROUP,
    INSIDE,
    NO_PAIR,
    RECENT_PAIRS,
    Cell,
    Cells,
    Occurrence,
    Pair,
    Pairs,
)
from cython.cimports.tokenry.training.counting.counts import PieceCounts

from tokenry.native.alphabet import BYTE_ALPHABET
from tokenry.spec.models import BPE
from tokenry.training.counting.counter import encode_pieces

MAX_CELLS = (1 << 32) // 3
LARGE_COUNT = cython.declare(cython.const[u32], 0x80000000)


@cython.final
@cython.cclass
class PairCounts:
    """The pairs in some pieces, starting from how `model` encodes them. Ids stay below `size`.

    `length` is the number of tokens in all the pieces, with each piece taken as often as it occurs.
    """

    def __init__(self, pieces: PieceCounts, model: BPE, byte_level: bool, size: int) -> None:
        self.cells, self.pairs = Buffer(cython.sizeof(Cell), MAX_CELLS), Buffer(cython.sizeof(Pair))
        self.places, self.new_occurrences = Buffer(4), Buffer(cython.sizeof(Occurrence))
        self.neighbours, self.uses, self.weights = Buffer(8), Buffer(8), Buffer(8)
        self.numbers, self.length = StringTable(), 0
        self.uses.fill(size, 0)
        self.recent = Buffer(4)
        self.recent.fill(RECENT_PAIRS, 0)
        self.cells.resize(pieces.size + 2)
        # The numbers NO_PAIR and INSIDE are taken by dummy pairs, with an id that no token has.
        for dummy in range(FIRST_PAIR):
            cython.cast(Pairs, push(self.pairs))[0] = Pair(0, size, dummy, 0, 0)
            self.number_of(size, dummy)
        cython.cast(Cells, push(self.cells))[0] = Cell(NO_PAIR, 0)  # before the first piece
        if byte_level and not (model.merges or model.prefix or model.suffix):
            _lay_out_bytes(self, pieces, model)
        else:
            _lay_out_tokens(self, pieces, model, byte_level)
        self.make_room(FIRST_PAIR)
        at: isize
        for at in range(self.cells.length):
            check_signals(at)
            if cython.cast(Cells, self.cells.data)[at].pair != NO_PAIR:
                _list_place(self, cython.cast(Cells, self.cells.data)[at].pair, at)
        cython.cast(Cells, push(self.cells))[0] = Cell(NO_PAIR, 0)  # after the last
        self.neighbours.fill(size, 0)

    def merge(self, left: u32, right: u32, joined: u32) -> None:
        """Replace a pair with a new token. Unlike `join`, this finds the pair by its ids."""
        at: isize
        for at in range(self.numbers.entries.length, self.pairs.length):
            check_signals(at)
            pair: Pairs = cython.cast(Pairs, self.pairs.data) + at
            self.number_of(pair.left, pair.right)
        number: isize = self.number_of(left, right)
        if number < self.pairs.length:
            self.join(number, joined)
        else:  # it never occurred, but it has a number now, and so needs an entry
            cython.cast(Pairs, push(self.pairs))[0] = Pair(0, left, right, 0, 0)

    def number_of(self, left: u32, right: u32) -> isize:
        """The number of a pair. One that is asked for the first time gets the next number."""
        key = cython.declare(u32[HEAD])  # `digest` reads HEAD bytes, whatever the size
        key[0], key[1] = left, right
        query = cython.declare(Query)
        query.text, query.size = cython.cast(u8p, key), 8
        digest(cython.address(query), self.numbers.seed)
        entry: Entries = insert(self.numbers, cython.address(query))
        return entry - cython.cast(Entries, self.numbers.entries.data)

    def lay_out(self, ids: cython.p_const_uint, size: isize, weight: u64) -> cython.int:
        """Add the cells of a piece that occurs `weight` times, and count its pairs."""
        value: u32 = weight
        if weight >= LARGE_COUNT:
            value = LARGE_COUNT + self.weights.length
            cython.cast(u64p, push(self.weights))[0] = weight
        cells: Cells = cython.cast(Cells, room(self.cells, size))
        self.length += size * weight
        at: isize
        for at in range(size):
            check_signals(self.cells.length + at)
            cython.cast(u64p, self.uses.data)[ids[at]] += weight
            cells[at] = Cell(NO_PAIR, value)
        self.cells.length += size
        for at in range(size - 1):
            check_signals(at + 1)
            left: u32 = ids[at]
            right: u32 = ids[at + 1]
            # 259 is a little over the size of the alphabet of bytes, so its pairs seldom collide.
            known: u32p = cython.cast(u32p, self.recent.data) + (left * 259 + right) % RECENT_PAIRS
            pair: Pairs = cython.cast(Pairs, self.pairs.data) + known[0]
            if pair.left != left or pair.right != right:
                known[0] = self.number_of(left, right)
                if known[0] == self.pairs.length:
                    cython.cast(Pairs, push(self.pairs))[0] = Pair(0, left, right, 0, 0)
            _count_at(self, cells + at, known[0], weight)
        return 0

    def join(self, number: u32, joined: u32) -> cython.int:
        """Replace the pair of this number with the token `joined`, from left to right."""
        pair: Pair = cython.cast(Pairs, self.pairs.data)[number]
        first_new: isize = self.pairs.length
        count: u64 = 0
        at: isize
        start: isize = pair.start
        found = cython.declare(Cells[GROUP])
        while start < pair.end:
            check_signals(start // GROUP)
            size: isize = _find(self, number, start, min(start + GROUP, pair.end), found)
            for at in range(size):
                if found[at].pair == number:  # in "aaa", the first join undoes the second pair
                    count += _join_at(self, found[at], joined, first_new)
            start += GROUP
        cython.cast(Pairs, self.pairs.data)[number].count = 0
        uses: u64p = cython.cast(u64p, self.uses.data)
        uses[pair.left] -= count
        uses[pair.right] -= count
        uses[joined] = count
        self.length -= count
        self.make_room(first_new)
        new = cython.cast(cython.pointer[Occurrence], self.new_occurrences.data)
        for at in range(self.new_occurrences.length):
            _list_place(self, new[at].pair, new[at].place)
        self.new_occurrences.length = 0
        return 0

    def fetch(self, number: u32) -> cython.void:
        """Start fetching the cells at the first places of a pair that may be joined next."""
        pair: Pairs = cython.cast(Pairs, self.pairs.data) + number
        places: u32p = cython.cast(u32p, self.places.data)
        at: isize
        for at in range(pair.start, pair.start + min(pair.end - pair.start, AHEAD)):
            cell: Cells = cython.cast(Cells, self.cells.data) + places[at]
            prefetch(cell - BEFORE)
            prefetch(cell + AFTER)

    def make_room(self, first: isize) -> cython.int:
        """Give an empty list of places to each pair from `first` on.

        Until now, such a pair's `end` has counted how many places it needs.
        """
        pairs: Pairs = cython.cast(Pairs, self.pairs.data)
        end: isize = self.places.length
        at: isize
        for at in range(first, self.pairs.length):
            pairs[at].start = end
            end += pairs[at].end
            pairs[at].end = pairs[at].start
        room(self.places, end - self.places.length)
        self.places.length = end
        return 0

    def first_place(self, number: u32) -> u32:
        """The first cell where a pair still occurs. Its count must not be 0."""
        pair: Pairs = cython.cast(Pairs, self.pairs.data) + number
        places: u32p = cython.cast(u32p, self.places.data)
        while cython.cast(Cells, self.cells.data)[places[pair.start]].pair != number:
            pair.start += 1
        return places[pair.start]


@cython.cfunc
def _lay_out_tokens(
    counts: PairCounts, pieces: PieceCounts, model: BPE, byte_level: bool
) -> cython.int:
    """Lay out the pieces as the model encodes them."""
    entry: Entries = cython.cast(Entries, pieces.entries.data)
    ids: Buffer
    lengths: Buffer
    at: isize
    for ids, lengths in encode_pieces(pieces, model, byte_level):
        next: u32p = cython.cast(u32p, ids.data)
        for at in range(lengths.length):
            counts.lay_out(next, cython.cast(u32p, lengths.data)[at], entry.value)
            next += cython.cast(u32p, lengths.data)[at]
            entry += 1
    return 0


@cython.cfunc
def _lay_out_bytes(counts: PairCounts, pieces: PieceCounts, model: BPE) -> cython.int:
    """Lay out the pieces for a byte-level model with no merges, where a table encodes them."""
    table = cython.declare(u32[256], [model.tokens.index(letter) for letter in BYTE_ALPHABET])
    memory: Buffer = Buffer(4)
    index: isize
    at: isize
    for index in range(pieces.entries.length):
        entry: Entries = cython.cast(Entries, pieces.entries.data) + index
        ids: u32p = cython.cast(u32p, room(memory, entry.size))
        for at in range(entry.size):
            ids[at] = table[text_of(pieces, entry)[at]]
        counts.lay_out(ids, entry.size, entry.value)
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _find(
    counts: PairCounts, number: u32, start: isize, end: isize, found: cython.pointer[Cells]
) -> isize:
    """Put in `found` the cells of `places[start:end]` that still have a pair, and say how many.

    It also starts fetching the counts of the pairs on each side of them, which a join will lower.
    """
    cells: Cells = cython.cast(Cells, counts.cells.data)
    places: u32p = cython.cast(u32p, counts.places.data)
    pairs: Pairs = cython.cast(Pairs, counts.pairs.data)
    size: isize = 0
    at: isize
    for at in range(start, end):
        cell: Cells = cells + places[at]
        prefetch(cell - BEFORE)
        prefetch(cell + AFTER)
        found[size] = cell
        size += cell.pair == number
    for at in range(size):
        cell = found[at]
        prefetch(pairs + (cell - _token_length(cell - 1)).pair)
        prefetch(pairs + (cell + _token_length(cell + 1)).pair)
    return size


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(0, check=False)
def _join_at(counts: PairCounts, left: Cells, joined: u32, first_new: isize) -> u64:
    """Join the token that starts at `left` with the next, and give the count of their piece."""
    weight: u64 = left.value
    if weight >= LARGE_COUNT:
        weight = cython.cast(u64p, counts.weights.data)[weight - LARGE_COUNT]
    before: Cells = left - _token_length(left - 1)
    right: Cells = left + _token_length(left + 1)
    length: u32 = right - left + _token_length(right + 1)
    if before.pair != NO_PAIR:
        _replace(counts, before, before, joined, weight, first_new)
    left.pair = NO_PAIR
    if right.pair != NO_PAIR:
        _replace(counts, right, left, joined, weight, first_new)
    right.pair = INSIDE
    left[1].value = left[length - 1].value = length
    return weight


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _token_length(cell: Cells) -> u32:
    """The cells of a token, given its last cell or the cell after its first.

    That is `value` if the cell is INSIDE, and otherwise 1. Multiplying avoids a branch.
    """
    return 1 + (cell.value - 1) * (cell.pair == INSIDE)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _replace(
    counts: PairCounts, old: Cells, new: Cells, joined: u32, weight: u64, first_new: isize
) -> cython.int:
    """Replace the pair at `old`, beside a merge, by one at `new` that holds the joined token.

    The new pair's other token, the `outer` one, is the one that the merge did not touch.
    """
    lost: Pairs = cython.cast(Pairs, counts.pairs.data) + old.pair
    lost.count -= weight
    follows: cython.bint = old != new
    outer: u32 = lost.right if follows else lost.left
    known: u32p = cython.cast(u32p, counts.neighbours.data) + 2 * outer + follows
    # A lower number is left from an earlier merge, so this pair is new.
    if known[0] < first_new:
        known[0] = counts.pairs.length
        pair: Pair = Pair(0, joined, outer, 0, 0) if follows else Pair(0, outer, joined, 0, 0)
        cython.cast(Pairs, push(counts.pairs))[0] = pair
    _count_at(counts, new, known[0], weight)
    place: u32 = new - cython.cast(Cells, counts.cells.data)
    cython.cast(cython.pointer[Occurrence], push(counts.new_occurrences))[0] = Occurrence(
        known[0], place
    )
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _count_at(counts: PairCounts, cell: Cells, number: u32, weight: u64) -> cython.void:
    """Note that a pair occurs at a cell. Its place is listed later, once it has a list."""
    pair: Pairs = cython.cast(Pairs, counts.pairs.data) + number
    cell.pair = number
    pair.count += weight
    pair.end += 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _list_place(counts: PairCounts, number: u32, place: u32) -> cython.void:
    """Add a place to a pair's list."""
    pair: Pairs = cython.cast(Pairs, counts.pairs.data) + number
    cython.cast(u32p, counts.places.data)[pair.end] = place
    pair.end += 1
