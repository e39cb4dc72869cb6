"""Every way to spell the counted pieces with the candidate tokens.

The candidates that start at a place are prefixes of each other. So a place holds only its longest,
and each candidate links to the next shorter: the lattice takes four bytes a letter, is found once,
and is renumbered as the vocabulary shrinks.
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
from cython.cimports.tokenry.training.unigram.seeds import RUN, Groups, Places, Seeds

ROUND = cython.declare(cython.const[isize], 1 << 18)  # places between two checks for Ctrl-C
CANDIDATE = np.dtype(
    [("count", "f8"), ("score", "f4"), ("shorter", "u4"), ("length", "u4"), ("start", "u4")]
)


@cython.final
@cython.cclass
class Lattice:
    """Takes over the memory of the seeds. Each count starts as that of the candidate's text."""

    places: Buffer
    longest: Buffer
    table: Buffer
    edges: Buffer
    scratch: Buffer
    sums: cython.p_double  # one for each place in a run

    def __init__(self, seeds: Seeds) -> None:
        self.places, self.longest = seeds.places, seeds.spare
        self.table, self.edges = Buffer(cython.sizeof(Candidate)), Buffer(cython.sizeof(Edge))
        self.scratch = Buffer(8)
        self.sums = cython.cast(cython.p_double, self.scratch.fill(RUN + 1, 0))
        order: u32p = cython.cast(u32p, seeds.order.data)
        longest: u32p = cython.cast(u32p, self.longest.fill(self.places.length, 0))
        table: Candidates = cython.cast(Candidates, self.table.fill(seeds.found.length + 1, 0))
        id: isize
        at: isize
        for id in range(1, self.table.length):
            group: Groups = cython.cast(Groups, seeds.found.data) + id - 1
            start: u32 = order[group.first]
            table[id] = Candidate(group.weight, 0, longest[start], group.length, start)
            for at in range(group.first, group.last):
                check_signals(at)
                longest[order[at]] = id

    @property
    def candidates(self) -> Any:
        """A view of the table from number 1 on, in which the caller sets the scores."""
        return np.frombuffer(self.table, CANDIDATE)[1:]

    @property
    def letters(self) -> Any:
        """The code point at each place."""
        return np.frombuffer(self.places, np.uint32)[::2]

    def text(self, index: isize) -> str:
        candidate: Candidate = cython.cast(Candidates, self.table.data)[index + 1]
        places: Places = cython.cast(Places, self.places.data) + candidate.start
        return "".join([chr(place.letter) for place in places[: candidate.length]])

    def keep(self, chosen: bytes) -> None:
        """Drop each candidate whose byte is 0. Single letters must stay."""
        is_kept: u8p = chosen
        table: Candidates = cython.cast(Candidates, self.table.data)
        memory: Buffer = Buffer(4)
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
                    prefetch(cython.cast(Candidates, self.table.data) + longest[end + 12])
                    if not longest[end]:
                        self.look_back(longest + start, end - start)
                        self.flow(end - start, cython.cast(Places, self.places.data)[start].weight)
                        start = end + 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def look_back(self, longest: u32p, length: isize) -> cython.int:
        """List a run's edges, last place first, each with its chance once its place is reached."""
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
    def flow(self, length: isize, weight: cython.double) -> cython.void:
        """Send a run's occurrences along its edges. Each place's edges start with its letter."""
        table: Candidates = cython.cast(Candidates, self.table.data)
        arrived: cython.p_double = self.sums
        at: isize
        for at in range(length):
            arrived[at + 1] = 0
        arrived[0] = weight
        place: isize = -1
        for at in range(self.edges.length - 1, -1, -1):
            edge: Edge = cython.cast(Edges, self.edges.data)[at]
            place += edge.length == 1
            share: cython.double = arrived[place] * edge.weight
            arrived[place + edge.length] += share
            table[edge.id].count += share
