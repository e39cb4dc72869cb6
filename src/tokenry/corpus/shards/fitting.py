"""Dividing documents among rows by best fit. The plain version is:

    while documents:
        row, gap = [], width
        while document := longest(documents, at_most=gap):
            row.append(document)
            gap -= len(document)

That leaves gaps if no document is short. With lengths from 300 to 700 and a width of 2048, two of
600 leave 848, and a third would waste 248. So before a document ends a row with a gap, we look for
two that fill it better, such as 548 and 300.

Documents are sorted by counting, into a bucket for each length. An empty bucket links to a shorter
one, as in a disjoint-set forest, so the longest that fits is found in nearly constant time.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.tokenry.native.buffer import Buffer, push
from cython.cimports.tokenry.native.hashing import fold, mix
from cython.cimports.tokenry.native.interrupts import check_signals
from cython.cimports.tokenry.native.types import isize, u32, u32p, u64

MOST_DOCUMENTS = (1 << 32) - 1  # their numbers have 32 bits
PAIRS_TRIED = cython.declare(cython.const[isize], 64)  # for one gap, which bounds the time


def best_fit(lengths: Any, width: isize, seed: int | None) -> tuple[Any, Any]:
    """Return the documents' numbers, row after row, and the bounds of the rows among them.

    `lengths` is an array of uint32, none above `width`; its memory is reused for the result.
    Documents of length 0 are left out. A `seed` of 64 bits chooses among those of equal length.

    >>> order, bounds = best_fit(np.array([2, 5, 0, 3, 4], np.uint32), 7, None)
    >>> order.tolist(), bounds.tolist()
    ([1, 0, 4, 3], [0, 2, 4])
    """
    order: u32[::1] = lengths
    buckets: Buckets = Buckets(order, seed)
    bounds: Buffer = Buffer(4)
    cython.cast(u32p, push(bounds))[0] = 0
    placed: isize = 0
    length: isize
    while buckets.longest(width):
        gap: isize = width
        while length := buckets.best_for(gap):
            check_signals(placed)
            order[placed] = buckets.take(length)
            placed += 1
            gap -= length
        cython.cast(u32p, push(bounds))[0] = placed
    return lengths[:placed], np.frombuffer(bounds, np.uint32)


@cython.final
@cython.cclass
class Buckets:
    """The documents that are in no row yet. The bucket of length 0 stands for "none"."""

    documents: u32[::1]  # by length
    firsts: u32[::1]  # for each length, the place of its first document that is left
    counts: u32[::1]  # for each length, how many are left
    links: u32[::1]  # for each length, itself if some are left, or else a shorter one
    shortest: isize  # of those that are left
    is_random: cython.bint
    state: u64

    def __init__(self, lengths: u32[::1], seed: int | None) -> None:
        top: isize = np.max(lengths, initial=0)
        self.is_random, self.state = seed is not None, seed or 0
        self.counts = np.zeros(top + 1, np.uint32)
        self.documents = np.empty(len(lengths), np.uint32)
        at: isize
        for at in range(len(lengths)):
            self.counts[lengths[at]] += 1
        self.firsts = np.cumsum(self.counts, dtype=np.uint32)
        for at in range(len(lengths) - 1, -1, -1):
            self.firsts[lengths[at]] -= 1
            self.documents[self.firsts[lengths[at]]] = at
        self.links = np.zeros(top + 1, np.uint32)
        for at in range(top, 0, -1):
            self.links[at] = at if self.counts[at] else at - 1
            if self.counts[at]:
                self.shortest = at

    @cython.cfunc
    @cython.exceptval(check=False)
    def longest(self, most: isize) -> isize:
        """Return the greatest length that is left, up to `most`."""
        length: isize = min(most, len(self.links) - 1)
        while self.links[length] != length:
            self.links[length] = self.links[self.links[length]]
            length = self.links[length]
        return length

    @cython.cfunc
    @cython.exceptval(check=False)
    def best_for(self, gap: isize) -> isize:
        """Return the length to put in a gap next: the longest, or the first of a better pair."""
        best: isize = self.longest(gap)
        if not best or gap - best >= self.shortest:
            return best
        filled: isize = best
        first: isize = self.longest(gap - self.shortest)
        _: isize
        for _ in range(PAIRS_TRIED):
            if filled == gap or 2 * first <= filled:
                break
            second: isize = self.longest(min(gap - first, first - (self.counts[first] == 1)))
            if second and first + second > filled:
                best, filled = first, first + second
            first = self.longest(first - 1)
        return best

    @cython.cfunc
    @cython.exceptval(check=False)
    def take(self, length: isize) -> u32:
        """Remove a document of a length that is left, and return its number."""
        first: isize = self.firsts[length]
        chosen: isize = first
        if self.is_random:
            self.state += 1
            chosen += (mix(fold(mix(self.state))) >> 32) * self.counts[length] >> 32
        document: u32 = self.documents[chosen]
        self.documents[chosen] = self.documents[first]
        self.firsts[length] += 1
        self.counts[length] -= 1
        if not self.counts[length]:
            self.links[length] = length - 1
            while self.shortest < len(self.counts) - 1 and not self.counts[self.shortest]:
                self.shortest += 1
        return document
