"""BPE's merges in a perfect hash table, so that a look-up has no branch to mispredict.

A pair's hash picks a bucket. The bucket holds a 16-bit filter of its pairs, and a 16-bit pilot
that was chosen to send each of them to a slot of its own ("hash and displace").
"""

import cython
from cython.cimports.tokenry.engine.buffer import Buffer
from cython.cimports.tokenry.engine.models.pairs import (
    Merge,
    Merges,
    bucket_of,
    filter_bit,
    hash_pair,
    slot_of,
)
from cython.cimports.tokenry.engine.native import isize, u8p, u32, u32p, u64


@cython.final
@cython.cclass
class Pairs:
    def __init__(self, packed: bytes) -> None:
        count: isize = len(packed) // cython.sizeof(Merge)
        self.bucket_memory, self.slot_memory = Buffer(4), Buffer(cython.sizeof(Merge))
        self.bucket_count = count * 2 // 5 + 1
        self.slot_count = count * 5 // 4 + 8
        self.seed = 0
        while not self.build(cython.cast(Merges, cython.cast(cython.p_char, packed)), count):
            self.seed = self.seed * 0x5851F42D4C957F2D + 1

    def build(self, merges: cython.pointer[cython.const[Merge]], count: isize) -> cython.bint:
        self.buckets = cython.cast(u32p, self.bucket_memory.fill(self.bucket_count, 0))
        self.slots = cython.cast(Merges, self.slot_memory.fill(self.slot_count + 1, 0xFF))
        start_memory: Buffer = Buffer(4)
        order_memory: Buffer = Buffer(4)
        taken_memory: Buffer = Buffer(1)
        starts: u32p = cython.cast(u32p, start_memory.fill(self.bucket_count + 1, 0))
        order: u32p = cython.cast(u32p, order_memory.fill(count, 0))
        taken: u8p = cython.cast(u8p, taken_memory.fill(self.slot_count + 1, 0))

        # A counting sort by bucket, which leaves each bucket's merges last first.
        largest: u32 = 0
        index: isize
        for index in range(count):
            starts[bucket_of(self, hash_pair(self, merges[index].left, merges[index].right))] += 1
        bucket: isize
        for bucket in range(self.bucket_count):
            largest = max(largest, starts[bucket] - (starts[bucket - 1] if bucket else 0))
            starts[bucket + 1] += starts[bucket]
        for index in range(count):
            bucket = bucket_of(self, hash_pair(self, merges[index].left, merges[index].right))
            starts[bucket] -= 1
            order[starts[bucket]] = index

        wanted: isize
        # Large buckets are the hardest to place, so they go first, while the table is empty.
        for wanted in range(min(largest, 8), 0, -1):
            for bucket in range(self.bucket_count):
                size: isize = starts[bucket + 1] - starts[bucket]
                if min(size, 8) == wanted and not self.place(
                    merges, order + starts[bucket], size, taken
                ):
                    return False
        return True

    def place(
        self, merges: cython.pointer[cython.const[Merge]], members: u32p, count: isize, taken: u8p
    ) -> cython.bint:
        """Find the pilot of one bucket. Of copies of a pair, the first in `members` counts."""
        hashes = cython.declare(u64[64])
        kept: isize = 0
        index: isize
        for index in range(count):
            hashes[kept] = hash_pair(
                self, merges[members[index]].left, merges[members[index]].right
            )
            members[kept] = members[index]
            copy: isize = 0
            while hashes[copy] != hashes[kept]:
                copy += 1
            kept += copy == kept
            if kept == 64:
                return False
        pilot: u32
        for pilot in range(0x10000):
            placed: isize = 0
            while placed < kept and not taken[slot_of(self, hashes[placed], pilot)]:
                taken[slot_of(self, hashes[placed], pilot)] = True
                placed += 1
            if placed == kept:
                for index in range(kept):
                    self.slots[slot_of(self, hashes[index], pilot)] = merges[members[index]]
                    self.buckets[bucket_of(self, hashes[0])] |= pilot | filter_bit(hashes[index])
                return True
            for index in range(placed):
                taken[slot_of(self, hashes[index], pilot)] = False
        return False
