"""Holds every way to spell the counted pieces in candidate tokens, and runs EM's E step over it.

The plain version is:

    for piece, count in pieces:
        for spelling in all_spellings(piece):
            for token in spelling:
                expected[token] += count * probability(spelling) / probability(piece)

The forward-backward algorithm gives the same without listing the spellings. `backward` works out,
for each token at each place, the chance that a spelling which reaches the place takes that token.
`forward` then sends the piece's count along those chances. Two tricks:

- The candidates that start at a place are prefixes of each other. So a place holds only its
  longest, and each candidate links to the next shorter. The lattice takes four bytes a letter.
- It is built once. Pruning renumbers the candidates, and never searches the text again.

Every letter is a candidate, so each place has an edge of length 1, and only an END has no
candidate. A run has at most LONGEST_RUN places, for which `sums` is sized.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.tokenry.native.buffer import Buffer, room
from cython.cimports.tokenry.native.interrupts import check_signals
from cython.cimports.tokenry.native.lattice import Edge, Edges, weigh
from cython.cimports.tokenry.native.platform import prefetch
from cython.cimports.tokenry.native.types import isize, u8p, u32, u32p
from cython.cimports.tokenry.training.unigram.lattice import Candidate, Candidates
from cython.cimports.tokenry.training.unigram.seeds import AHEAD, LONGEST_RUN, Groups, Places, Seeds

ROUND = cython.declare(cython.const[isize], 1 << 18)  # places between two checks for Ctrl-C
# The struct Candidate, as NumPy sees it.
CANDIDATE = np.dtype(
    [("count", "f8"), ("score", "f4"), ("shorter", "u4"), ("length", "u4"), ("start", "u4")]
)
assert CANDIDATE.itemsize == cython.sizeof(Candidate)


@cython.final
@cython.cclass
class Lattice:
    """The lattice of some seeds, whose memory it takes over.

    Each candidate's count starts as the number of times that its text occurs.
    """

    places: Buffer
    longest: Buffer  # by place, the number of the longest candidate that starts there
    table: Buffer  # the candidates
    edges: Buffer  # of the present run
    scratch: Buffer
    sums: cython.p_double  # one for each place in a run

    def __init__(self, seeds: Seeds) -> None:
        self.places, self.longest = seeds.places, seeds.spare
        self.table, self.edges = Buffer(cython.sizeof(Candidate)), Buffer(cython.sizeof(Edge))
        self.scratch = Buffer(8)
        self.sums = cython.cast(cython.p_double, self.scratch.fill(LONGEST_RUN + 1, 0))
        order: u32p = cython.cast(u32p, seeds.order.data)
        longest: u32p = cython.cast(u32p, self.longest.fill(self.places.length, 0))
        table: Candidates = cython.cast(Candidates, self.table.fill(seeds.found.length + 1, 0))
        id: isize
        at: isize
        # A seed comes after its prefixes, so it finds the longest of them at its own places.
        for id in range(1, self.table.length):
            group: Groups = cython.cast(Groups, seeds.found.data) + id - 1
            start: u32 = order[group.first]
            table[id] = Candidate(group.weight, 0, longest[start], group.length, start)
            for at in range(group.first, group.last):
                check_signals(at)
                longest[order[at]] = id

    @property
    def candidates(self) -> Any:
        """A NumPy view of the candidates from number 1 on, in which the caller sets the scores."""
        return np.frombuffer(self.table, CANDIDATE)[1:]

    @property
    def letters(self) -> Any:
        """The code point at each place."""
        return np.frombuffer(self.places, np.uint32)[::2]

    def text(self, index: isize) -> str:
        """The text of the candidate at this index of `candidates`."""
        candidate: Candidate = cython.cast(Candidates, self.table.data)[index + 1]
        places: Places = cython.cast(Places, self.places.data) + candidate.start
        return "".join([chr(place.letter) for place in places[: candidate.length]])

    def keep(self, chosen: bytes) -> None:
        """Drop each candidate whose byte is 0. Single letters must stay."""
        is_kept: u8p = chosen
        table: Candidates = cython.cast(Candidates, self.table.data)
        memory: Buffer = Buffer(4)
        # By old number: a candidate's new number or, if it is dropped, that of its longest prefix.
        numbers: u32p = cython.cast(u32p, memory.fill(self.table.length, 0))
        count: isize = 1
        at: isize
        for at in range(1, self.table.length):
            numbers[at] = table[at].shorter = numbers[table[at].shorter]
            if is_kept[at - 1]:
                table[count], numbers[at] = table[at], count
                count += 1
        self.table.length = count
        longest: u32p = cython.cast(u32p, self.longest.data)
        for at in range(self.longest.length):
            longest[at] = numbers[longest[at]]

    def expect(self) -> None:
        """The E step: set each count to the uses that the scores lead one to expect."""
        self.candidates["count"] = 0
        longest: u32p = cython.cast(u32p, self.longest.data)
        start: isize = 0
        first: isize
        end: isize
        for first in range(0, self.longest.length, ROUND):
            check_signals(first)
            with cython.nogil:
                for end in range(first, min(first + ROUND, self.longest.length)):
                    prefetch(cython.cast(Candidates, self.table.data) + longest[end + AHEAD])
                    if not longest[end]:
                        self.backward(longest + start, end - start)
                        self.forward(
                            end - start, cython.cast(Places, self.places.data)[start].weight
                        )
                        start = end + 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def backward(self, longest: u32p, length: isize) -> cython.int:
        """List a run's edges from its last place to its first, each with its chance there."""
        table: Candidates = cython.cast(Candidates, self.table.data)
        rest: cython.p_double = self.sums
        rest[length] = self.edges.length = 0
        at: isize
        for at in range(length - 1, -1, -1):
            id: u32 = longest[at]
            edges: Edges = cython.cast(Edges, room(self.edges, table[id].length))
            count: isize = 0
            while id:
                edges[count] = Edge(id, table[id].length, table[id].score)
                id = table[id].shorter
                count += 1
            rest[at] = weigh(edges, count, rest + at)
            self.edges.length += count
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def forward(self, length: isize, weight: cython.double) -> cython.void:
        """Send a run's `weight` along its edges, and add to the count of each one's candidate."""
        table: Candidates = cython.cast(Candidates, self.table.data)
        arrived: cython.p_double = self.sums
        at: isize
        for at in range(length):
            arrived[at + 1] = 0
        arrived[0] = weight
        place: isize = -1
        for at in range(self.edges.length - 1, -1, -1):
            edge: Edge = cython.cast(Edges, self.edges.data)[at]
            place += edge.length == 1  # in this order, each place's first edge is its letter
            share: cython.double = arrived[place] * edge.weight
            arrived[place + edge.length] += share
            table[edge.id].count += share
