"""Finds the pair to merge next. The plain version is `max(pairs, key=score)`, for each merge.

Here the pairs wait in a heap, with three tricks:

- An entry is not updated when its pair's count falls. It is checked when it reaches the top, and
  put back with its true score if that has changed. This is right as long as every pair has an entry
  that scores it no lower than the truth.
- Most pairs are rare and are never merged. So the heap holds only those that occur `floor` times,
  and when it runs empty the floor drops to a quarter.
- A late merge has few places, and mostly waits for them to come from memory. So the places of the
  runner-up are fetched while the best pair is merged.

The heap gives the least key first, so a key is the complement, `~`, of the score's bits.
"""

import cython
from cython.cimports.tokenry.native.buffer import Buffer, push
from cython.cimports.tokenry.native.heap import HeapItem, heap_pop, heap_push
from cython.cimports.tokenry.native.interrupts import check_signals
from cython.cimports.tokenry.native.memory import load64
from cython.cimports.tokenry.native.platform import prefetch
from cython.cimports.tokenry.native.types import isize, u32, u32p, u64, u64p
from cython.cimports.tokenry.training.bpe.pairs import PairCounts, Pairs


@cython.cclass
class ByFrequency:
    """Ranks the pairs that occur `least` times or more, by their counts.

    Ties go to the lowest ids or, with `first_seen`, to the earliest place.
    """

    def __init__(self, counts: PairCounts, least: int = 1, first_seen: bool = False) -> None:
        self.counts, self.least, self.first_seen = counts, max(least, 1), first_seen
        self.heap = Buffer(cython.sizeof(HeapItem))
        self.floor, self.known = counts.length + 1, counts.pairs.length

    def pop(self) -> Pairs:
        """Take the best pair, or return NULL if none is left. The caller need not merge it."""
        self.offer_from(self.known)
        while self.heap.length or self.floor > self.least:
            check_signals(self.heap.length)
            if not self.heap.length:
                self.floor = max(self.floor // 4, self.least)
                self.offer_from(0)
                continue
            top: HeapItem = heap_pop(self.heap)
            prefetch(cython.cast(Pairs, self.counts.pairs.data) + _runner_up(self.heap))
            pair: Pairs = cython.cast(Pairs, self.counts.pairs.data) + top.value
            if pair.count >= self.floor:
                now: HeapItem = self.candidate(top.value)
                if now.key == top.key and now.tie == top.tie:
                    self.best = top.value
                    return pair
                heap_push(self.heap, now)
        return cython.NULL

    def merge(self, joined: u32) -> cython.int:
        """Merge the pair that `pop` has just given."""
        self.counts.fetch(_runner_up(self.heap))
        self.counts.join(self.best, joined)
        return 0

    def offer_from(self, first: isize) -> cython.int:
        """Put in the heap each pair from the number `first` on that reaches the floor."""
        self.known = self.counts.pairs.length
        number: isize
        for number in range(first, self.known):
            check_signals(number)
            if cython.cast(Pairs, self.counts.pairs.data)[number].count >= self.floor:
                heap_push(self.heap, self.candidate(number))
        return 0

    def candidate(self, number: u32) -> HeapItem:
        """The entry of the heap for a pair as it is now."""
        pair: Pairs = cython.cast(Pairs, self.counts.pairs.data) + number
        tie: u64 = cython.cast(u64, pair.left) << 32 | pair.right  # sorts by left id, then right
        if self.first_seen:
            tie = self.counts.first_place(number)
        return HeapItem(key=~pair.count, tie=tie, value=number)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _runner_up(heap: Buffer) -> u32:
    """The number of the pair on top, after a pop. An emptied heap still has its last one there."""
    return cython.cast(cython.pointer[HeapItem], heap.data).value


@cython.final
@cython.cclass
class ByLikelihood(ByFrequency):
    """Ranks pairs by `count(ab) / (count(a) * count(b))`, as WordPiece may.

    A merge makes its two tokens rarer, which raises the score of all their other pairs. Those must
    get new entries, so each token has a linked list of its pairs. A node is `2 * number` for the
    list of a pair's left token, and one more for its right. `heads` has each token's first node,
    `links` has the node after each, and 0 ends a list.
    """

    heads: Buffer
    links: Buffer

    def __init__(self, counts: PairCounts, least: int = 1, first_seen: bool = False) -> None:
        super().__init__(counts, least, first_seen)
        self.floor, self.known = self.least, 0
        self.heads, self.links = Buffer(4), Buffer(4)
        self.heads.fill(counts.uses.length, 0)
        self.links.fill(2, 0)

    @cython.ccall
    @cython.exceptval(-1, check=False)
    def merge(self, joined: u32) -> cython.int:
        """Merge the pair that `pop` has just given, and offer the pairs whose scores rose."""
        self.counts.join(self.best, joined)
        pairs: Pairs = cython.cast(Pairs, self.counts.pairs.data)
        side: isize
        for side in range(self.links.length, 2 * self.counts.pairs.length):
            head: u32p = cython.cast(u32p, self.heads.data)
            head += pairs[side // 2].right if side % 2 else pairs[side // 2].left
            cython.cast(u32p, push(self.links))[0] = head[0]
            head[0] = side
        if self.heap.length > 2 * self.counts.pairs.length:  # mostly outdated, so fill it anew
            self.heap.length = self.known = 0
        else:
            self.promote(pairs[self.best].left)
            self.promote(pairs[self.best].right)
        return 0

    @cython.cfunc
    def promote(self, token: u32) -> cython.int:
        """Offer a token's pairs again, and unlink those that have become too rare."""
        link: u32p = cython.cast(u32p, self.heads.data) + token
        while link[0]:
            next: u32p = cython.cast(u32p, self.links.data) + link[0]
            if cython.cast(Pairs, self.counts.pairs.data)[link[0] // 2].count < self.floor:
                link[0] = next[0]
            else:
                heap_push(self.heap, self.candidate(link[0] // 2))
                link = next
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def candidate(self, number: u32) -> HeapItem:
        """The entry of the heap for a pair, with its likelihood in the place of its count."""
        pair: Pairs = cython.cast(Pairs, self.counts.pairs.data) + number
        uses: u64p = cython.cast(u64p, self.counts.uses.data)
        score: cython.double = cython.cast(cython.double, pair.count) / (
            cython.cast(cython.double, uses[pair.left]) * uses[pair.right]
        )
        result: HeapItem = ByFrequency.candidate(self, number)
        result.key = ~load64(cython.address(score))  # a positive double sorts as its bits do
        return result
