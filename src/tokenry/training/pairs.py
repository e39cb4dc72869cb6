"""The count of every pair of neighbouring tokens in a table of pieces, kept true through merges.

The pieces lie in one row of cells, and each pair lists the cells where it starts. A merge visits
those alone, so it costs the same in one huge piece as in many short ones.
"""

import cython
from cython.cimports.tokenry.engine.buffer import Buffer, push, room
from cython.cimports.tokenry.engine.native import isize, prefetch, u8p, u32, u32p, u64, u64p
from cython.cimports.tokenry.engine.tally import Entries, Tally
from cython.cimports.tokenry.training.pairs import NO_PAIR, Cell, Cells, Pair, Pairs, Sighting

from tokenry.engine.counting import encode_pieces
from tokenry.errors import ArgumentError
from tokenry.spec.models import BPE

MAX_CELLS = (1 << 32) // 3  # a cell is listed three times at most, in 32-bit numbers
AHEAD = cython.declare(cython.const[isize], 12)  # places that are fetched before their turn


@cython.final
@cython.cclass
class PairCounts:
    """Starts from the pieces as `model` encodes them, and has room for ids below `size`.

    `uses` holds each token's count, and `length` their sum.
    """

    def __init__(self, pieces: Tally, model: BPE, byte_level: bool, size: int) -> None:
        ids: Buffer
        lengths: Buffer
        ids, lengths = encode_pieces(pieces, model, byte_level)
        if ids.length > MAX_CELLS:
            raise ArgumentError(
                f"the distinct pieces hold {ids.length:,} symbols, past the limit of"
                f" {MAX_CELLS:,}; set a lower max_memory, which drops the rarest"
            )
        self.cells, self.pairs = Buffer(cython.sizeof(Cell)), Buffer(cython.sizeof(Pair))
        self.places, self.sightings = Buffer(4), Buffer(cython.sizeof(Sighting))
        self.neighbours, self.uses, self.numbers = Buffer(8), Buffer(8), Tally()
        self.length = 0
        self.neighbours.fill(size, 0)
        self.uses.fill(size, 0)
        self.cells.resize(ids.length + 2)
        cython.cast(Cells, push(self.cells))[0] = Cell(0, NO_PAIR, 1)  # before the first piece
        self.number_of(size, size)
        self.pairs.fill(1, 0)
        next: u32p = cython.cast(u32p, ids.data)
        at: isize
        with cython.nogil:
            for at in range(lengths.length):
                length: u32 = cython.cast(u32p, lengths.data)[at]
                self.lay_out(next, length, cython.cast(Entries, pieces.entries.data)[at].count)
                next += length
            self.file(1)
        self.sightings = Buffer(cython.sizeof(Sighting))

    def merge(self, left: u32, right: u32, joined: u32) -> None:
        """Replace a pair with a new token, wherever it occurs."""
        at: isize
        for at in range(self.numbers.entries.length, self.pairs.length):
            pair: Pairs = cython.cast(Pairs, self.pairs.data) + at
            self.number_of(pair.left, pair.right)
        number: isize = self.number_of(left, right)
        if number < self.pairs.length:
            self.join(number, joined)
        else:  # pairs and `numbers` stay in step
            cython.cast(Pairs, push(self.pairs))[0] = Pair(0, left, right, 0, 0)

    def number_of(self, left: u32, right: u32) -> isize:
        key = cython.declare(u32[4])
        key[0], key[1] = left, right
        return self.numbers.insert(cython.cast(u8p, key), 8, 0, False)

    def lay_out(self, ids: cython.p_const_uint, size: isize, weight: u64) -> cython.int:
        self.length += size * weight
        at: isize
        for at in range(size):
            cython.cast(u64p, self.uses.data)[ids[at]] += weight
            cython.cast(Cells, push(self.cells))[0] = Cell(weight, NO_PAIR, 1)
            if at + 1 < size:
                number: isize = self.number_of(ids[at], ids[at + 1])
                if number == self.pairs.length:
                    cython.cast(Pairs, push(self.pairs))[0] = Pair(0, ids[at], ids[at + 1], 0, 0)
                _sight(self, number, self.cells.length - 1)
        return 0

    def join(self, number: u32, joined: u32) -> cython.int:
        """Merge the pair of this number, from left to right."""
        cells: Cells = cython.cast(Cells, self.cells.data)
        places: u32p = cython.cast(u32p, self.places.data)
        pair: Pair = cython.cast(Pairs, self.pairs.data)[number]
        first_new: isize = self.pairs.length
        count: u64 = 0
        at: isize
        for at in range(pair.start, pair.end):
            if at + AHEAD < pair.end:
                prefetch(cells + places[at + AHEAD] - 1)
                prefetch(cells + places[at + AHEAD] + 3)
            left: Cells = cells + places[at]
            if left.pair != number:
                continue
            before: Cells = left - left[-1].span
            right: Cells = left + left.span
            if before.pair != NO_PAIR:
                other: u32 = _lose(self, before).left
                _sight(self, _new_pair(self, other, joined, 0, first_new), before - cells)
            left.pair = NO_PAIR
            if right.pair != NO_PAIR:
                other = _lose(self, right).right
                _sight(self, _new_pair(self, joined, other, 1, first_new), left - cells)
            left.span += right.span
            left[left.span - 1].span = left.span
            count += left.weight
        cython.cast(Pairs, self.pairs.data)[number].count = 0
        uses: u64p = cython.cast(u64p, self.uses.data)
        uses[pair.left] -= count
        uses[pair.right] -= count
        uses[joined] = count
        self.length -= count
        return self.file(first_new)

    def file(self, first: isize) -> cython.int:
        """List the places of the pairs from `first` on, whose `end` is the number of sightings."""
        pairs: Pairs = cython.cast(Pairs, self.pairs.data)
        sightings: cython.pointer[Sighting] = cython.cast(
            cython.pointer[Sighting], self.sightings.data
        )
        room(self.places, self.sightings.length)
        at: isize
        for at in range(first, self.pairs.length):
            pairs[at].start = self.places.length
            self.places.length += pairs[at].end
            pairs[at].end = pairs[at].start
        for at in range(self.sightings.length):
            pair: Pairs = pairs + sightings[at].pair
            cython.cast(u32p, self.places.data)[pair.end] = sightings[at].place
            pair.end += 1
        self.sightings.length = 0
        return 0

    def first_place(self, number: u32) -> u32:
        """The first cell of a pair whose count is not 0."""
        pair: Pairs = cython.cast(Pairs, self.pairs.data) + number
        places: u32p = cython.cast(u32p, self.places.data)
        while cython.cast(Cells, self.cells.data)[places[pair.start]].pair != number:
            pair.start += 1
        return places[pair.start]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _sight(counts: PairCounts, number: u32, place: u32) -> cython.int:
    cell: Cells = cython.cast(Cells, counts.cells.data) + place
    pair: Pairs = cython.cast(Pairs, counts.pairs.data) + number
    cell.pair = number
    pair.count += cell.weight
    pair.end += 1
    cython.cast(cython.pointer[Sighting], push(counts.sightings))[0] = Sighting(number, place)
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _lose(counts: PairCounts, cell: Cells) -> Pairs:
    """Take the pair that starts at a cell off the books."""
    pair: Pairs = cython.cast(Pairs, counts.pairs.data) + cell.pair
    pair.count -= cell.weight
    cell.pair = NO_PAIR
    return pair


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _new_pair(counts: PairCounts, left: u32, right: u32, side: isize, first_new: isize) -> isize:
    """The number of a pair with the newest token, which its other token finds without hashing."""
    known: u32p = cython.cast(u32p, counts.neighbours.data) + 2 * (right if side else left) + side
    if known[0] < first_new:
        known[0] = counts.pairs.length
        cython.cast(Pairs, push(counts.pairs))[0] = Pair(0, left, right, 0, 0)
    return known[0]
