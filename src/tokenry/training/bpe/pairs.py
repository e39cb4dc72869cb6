"""The count of every pair of neighbouring tokens in a table of pieces, kept true through merges.

The pieces lie in one row of cells, and each pair lists the cells where it starts. A merge visits
those alone, so it costs the same in one huge piece as in many short ones.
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
    FIRST_PAIR,
    INSIDE,
    NO_PAIR,
    Cell,
    Cells,
    Pair,
    Pairs,
    Sighting,
)
from cython.cimports.tokenry.training.counting.counts import PieceCounts

from tokenry.spec.alphabet import BYTE_ALPHABET
from tokenry.spec.models import BPE
from tokenry.training.counting.counter import encode_pieces

MAX_CELLS = (1 << 32) // 3  # a cell is listed three times at most, in 32-bit numbers
HEAVY = cython.declare(cython.const[u32], 0x80000000)
AHEAD = cython.declare(cython.const[isize], 16)  # places that are fetched before their turn


@cython.final
@cython.cclass
class PairCounts:
    """Starts from the pieces as `model` encodes them, and has room for ids below `size`.

    `uses` holds each token's count, and `length` their sum.
    """

    def __init__(self, pieces: PieceCounts, model: BPE, byte_level: bool, size: int) -> None:
        self.cells, self.pairs = Buffer(cython.sizeof(Cell), MAX_CELLS), Buffer(cython.sizeof(Pair))
        self.places, self.sightings = Buffer(4), Buffer(cython.sizeof(Sighting))
        self.neighbours, self.uses, self.weights = Buffer(8), Buffer(8), Buffer(8)
        self.numbers, self.length = StringTable(), 0
        self.uses.fill(size, 0)
        self.neighbours.fill(1 << 15, 0)
        self.cells.resize(pieces.size + 2)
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
                _list(self, cython.cast(Cells, self.cells.data)[at].pair, at)
        cython.cast(Cells, push(self.cells))[0] = Cell(NO_PAIR, 0)  # after the last
        self.neighbours.fill(size, 0)

    def merge(self, left: u32, right: u32, joined: u32) -> None:
        """Replace a pair with a new token, wherever it occurs."""
        at: isize
        for at in range(self.numbers.entries.length, self.pairs.length):
            check_signals(at)
            pair: Pairs = cython.cast(Pairs, self.pairs.data) + at
            self.number_of(pair.left, pair.right)
        number: isize = self.number_of(left, right)
        if number < self.pairs.length:
            self.join(number, joined)
        else:  # pairs and `numbers` stay in step
            cython.cast(Pairs, push(self.pairs))[0] = Pair(0, left, right, 0, 0)

    def number_of(self, left: u32, right: u32) -> isize:
        """Pairs are numbered in the order in which they are first asked for."""
        key = cython.declare(u32[HEAD])
        key[0], key[1] = left, right
        query = cython.declare(Query)
        query.text, query.size = cython.cast(u8p, key), 8
        digest(cython.address(query), self.numbers.seed)
        entry: Entries = insert(self.numbers, cython.address(query))
        return entry - cython.cast(Entries, self.numbers.entries.data)

    def lay_out(self, ids: cython.p_const_uint, size: isize, weight: u64) -> cython.int:
        """Add a piece. Until the first merge, `neighbours` remembers the numbers of some pairs."""
        value: u32 = weight
        if weight >= HEAVY:
            value = HEAVY + self.weights.length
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
            known: u32p = cython.cast(u32p, self.neighbours.data) + ((left * 259 + right) & 0xFFFF)
            pair: Pairs = cython.cast(Pairs, self.pairs.data) + known[0]
            if pair.left != left or pair.right != right:
                known[0] = self.number_of(left, right)
                if known[0] == self.pairs.length:
                    cython.cast(Pairs, push(self.pairs))[0] = Pair(0, left, right, 0, 0)
            _gain(self, cells + at, known[0], weight)
        return 0

    def join(self, number: u32, joined: u32) -> cython.int:
        """Merge the pair of this number, from left to right."""
        cells: Cells = cython.cast(Cells, self.cells.data)
        places: u32p = cython.cast(u32p, self.places.data)
        pair: Pair = cython.cast(Pairs, self.pairs.data)[number]
        first_new: isize = self.pairs.length
        count: u64 = 0
        at: isize
        for at in range(pair.start, min(pair.end, pair.start + AHEAD)):
            prefetch(cells + places[at])
        for at in range(pair.start, pair.end):
            check_signals(at)
            ahead: Cells = cells + places[min(at + AHEAD, pair.end - 1)]
            prefetch(ahead - 2)
            prefetch(ahead + 6)
            if cells[places[at]].pair == number:
                count += _join_at(self, cells + places[at], joined, first_new)
        cython.cast(Pairs, self.pairs.data)[number].count = 0
        uses: u64p = cython.cast(u64p, self.uses.data)
        uses[pair.left] -= count
        uses[pair.right] -= count
        uses[joined] = count
        self.length -= count
        self.make_room(first_new)
        for at in range(self.sightings.length):
            sighting: Sighting = cython.cast(cython.pointer[Sighting], self.sightings.data)[at]
            _list(self, sighting.pair, sighting.place)
        self.sightings.length = 0
        return 0

    def make_room(self, first: isize) -> cython.int:
        """Give empty lists to the pairs from `first` on, whose `end` is their number of places."""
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
        """The first cell of a pair whose count is not 0."""
        pair: Pairs = cython.cast(Pairs, self.pairs.data) + number
        places: u32p = cython.cast(u32p, self.places.data)
        while cython.cast(Cells, self.cells.data)[places[pair.start]].pair != number:
            pair.start += 1
        return places[pair.start]


@cython.cfunc
def _lay_out_tokens(
    counts: PairCounts, pieces: PieceCounts, model: BPE, byte_level: bool
) -> cython.int:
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
    """With no merges yet, a table does the encoder's work."""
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
@cython.exceptval(0, check=False)
def _join_at(counts: PairCounts, left: Cells, joined: u32, first_new: isize) -> u64:
    """Join the token that starts at `left` with the next, and give the count of their piece."""
    weight: u64 = left.value
    if weight >= HEAVY:
        weight = cython.cast(u64p, counts.weights.data)[weight - HEAVY]
    before: Cells = left - _span(left - 1)
    right: Cells = left + _span(left + 1)
    span: u32 = right - left + _span(right + 1)
    if before.pair != NO_PAIR:
        _replace(counts, before, before, joined, weight, first_new)
    left.pair = NO_PAIR
    if right.pair != NO_PAIR:
        _replace(counts, right, left, joined, weight, first_new)
    right.pair = INSIDE
    left[1].value = left[span - 1].value = span
    return weight


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _span(cell: Cells) -> u32:
    """The cells of a token, told by its last cell or by the one after its first."""
    return 1 + (cell.value - 1) * (cell.pair == INSIDE)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _replace(
    counts: PairCounts, old: Cells, new: Cells, joined: u32, weight: u64, first_new: isize
) -> cython.int:
    """The pair at `old` gives way to one at `new`, of its outer token and the joined one.

    The outer token and its side find that pair's number in `neighbours`, with no hashing.
    """
    lost: Pairs = cython.cast(Pairs, counts.pairs.data) + old.pair
    lost.count -= weight
    follows: cython.bint = old != new
    outer: u32 = lost.right if follows else lost.left
    known: u32p = cython.cast(u32p, counts.neighbours.data) + 2 * outer + follows
    if known[0] < first_new:
        known[0] = counts.pairs.length
        pair: Pair = Pair(0, joined, outer, 0, 0) if follows else Pair(0, outer, joined, 0, 0)
        cython.cast(Pairs, push(counts.pairs))[0] = pair
    _gain(counts, new, known[0], weight)
    place: u32 = new - cython.cast(Cells, counts.cells.data)
    cython.cast(cython.pointer[Sighting], push(counts.sightings))[0] = Sighting(known[0], place)
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _gain(counts: PairCounts, cell: Cells, number: u32, weight: u64) -> cython.void:
    pair: Pairs = cython.cast(Pairs, counts.pairs.data) + number
    cell.pair = number
    pair.count += weight
    pair.end += 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _list(counts: PairCounts, number: u32, place: u32) -> cython.void:
    pair: Pairs = cython.cast(Pairs, counts.pairs.data) + number
    cython.cast(u32p, counts.places.data)[pair.end] = place
    pair.end += 1
