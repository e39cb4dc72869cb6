"""BPE's merges by their pair of ids. The plain version is a dict from `(left, right)` to a merge.

A dict's probing is a branch that the processor mispredicts. So this is a perfect hash table, built
by "hash and displace", in which a pair can be in one slot only:

    bucket = buckets[hash(pair)]
    slot = slots[hash(pair, bucket's pilot)]

Each bucket's pilot is chosen, by trial, to send all its pairs to slots that are still free.

Most pairs that are looked up have no merge, and the slots are too many for the processor's cache.
So a bucket also has a 16-bit Bloom filter of its pairs, which stops most of those look-ups early.

Ranks must be below NO_RANK - RANK_BIAS. A free slot has all bits set, which is no id.
"""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

import cython
from cython.cimports.libc.string import memset
from cython.cimports.tokenry.native.buffer import Buffer, room
from cython.cimports.tokenry.native.merges import Merge, MergeList, Merges
from cython.cimports.tokenry.native.pair_table import (
    RANK_BIAS,
    Table,
    bucket_of,
    candidate,
    filter_bit,
    hash_pair,
    slot_of,
)
from cython.cimports.tokenry.native.platform import prefetch
from cython.cimports.tokenry.native.types import isize, u8p, u32, u32p, u64, u64p


@cython.final
@cython.auto_pickle(True)
@cython.cclass
class PairTable:
    """Of copies of a pair, the last counts."""

    def __init__(self, listed: MergeList) -> None:
        merges: Merges = listed.items
        count: isize = listed.count
        self.slots, self.buckets = Buffer(cython.sizeof(Merge)), Buffer(4)
        # One more slot, at the end, stays free: it is the candidate of a pair that is skipped.
        self.slots.fill_table(count * 4 // 3 + 9, 0xFF)
        self.buckets.fill_table(count * 2 // 5 + 1, 0)
        self.seed, self.highest_rank = 0x9E3779B97F4A7C15, 0
        while not self.build(merges, count):
            self.seed *= 0x5851F42D4C957F2D  # odd, so the seed stays odd

        plain: Table = self.table()
        table: cython.pointer[Table] = cython.address(plain)
        index: isize
        for index in range(count):
            prefetch(candidate(table, _hash(table, merges + min(index + 16, count - 1))))
            slot: Merges = candidate(table, _hash(table, merges + index))
            slot[0] = merges[index]
            slot.rank += RANK_BIAS
            self.highest_rank = max(self.highest_rank, merges[index].rank)

    def table(self) -> Table:
        buckets, slots = cython.cast(u32p, self.buckets.data), cython.cast(Merges, self.slots.data)
        return Table(buckets, slots, self.seed, self.buckets.length, self.slots.length - 1)

    def build(self, merges: Merges, count: isize) -> cython.bint:
        """Fill the buckets. False if this seed will not do."""
        plain: Table = self.table()
        table: cython.pointer[Table] = cython.address(plain)
        memset(table.buckets, 0, 4 * table.bucket_count)
        start_memory: Buffer = Buffer(4)
        hash_memory: Buffer = Buffer(8)
        taken_memory: Buffer = Buffer(1)
        chosen_memory: Buffer = Buffer(4)
        chosen: u32p = cython.cast(u32p, room(chosen_memory, table.bucket_count))
        starts: u32p = cython.cast(u32p, start_memory.fill(table.bucket_count + 1, 0))
        hashes: u64p = cython.cast(u64p, room(hash_memory, count))
        taken: u8p = cython.cast(u8p, taken_memory.fill(table.slot_count, 0))

        # A counting sort of the hashes by bucket.
        index: isize
        for index in range(count):
            hash: u64 = _hash(table, merges + index)
            starts[bucket_of(table, hash)] += 1
            table.buckets[bucket_of(table, hash)] |= 1 << filter_bit(hash)
        bucket: isize
        for bucket in range(table.bucket_count):
            starts[bucket + 1] += starts[bucket]
        for index in range(count):
            hash = _hash(table, merges + index)
            starts[bucket_of(table, hash)] -= 1
            hashes[starts[bucket_of(table, hash)]] = hash

        # Large buckets are the hardest to place, so they go first, while the table is empty.
        wanted: isize
        for wanted in range(5, 0, -1):
            found: isize = 0
            for bucket in range(table.bucket_count):
                chosen[found] = bucket
                found += min(starts[bucket + 1] - starts[bucket], 5) == wanted
            for index in range(found):
                prefetch(hashes + starts[chosen[min(index + 8, found - 1)]])
                start: u32p = starts + chosen[index]
                if not self.place(hashes + start[0], start[1] - start[0], taken):
                    return False
        return True

    def place(self, hashes: u64p, count: isize, taken: u8p) -> cython.bint:
        """Find the pilot of the bucket that has these hashes. False if there is none."""
        plain: Table = self.table()
        table: cython.pointer[Table] = cython.address(plain)
        kept: isize = 1  # first drop the copies of a pair, which could never get a slot each
        index: isize
        for index in range(1, count):
            hashes[kept] = hashes[index]
            copy: isize = 0
            while hashes[copy] != hashes[kept]:
                copy += 1
            kept += copy == kept
            if kept == 64:
                return False
        home: u32p = table.buckets + bucket_of(table, hashes[0])
        pilot: u32
        for pilot in range(0x10000):
            bucket: u32 = home[0] | pilot << 16
            clash: u32 = 0
            for index in range(kept):  # most pilots fail, at a member that no branch can predict
                clash |= taken[slot_of(table, hashes[index], bucket)]
            if clash:
                continue
            placed: isize = 0
            while placed < kept and not taken[slot_of(table, hashes[placed], bucket)]:
                taken[slot_of(table, hashes[placed], bucket)] = True
                placed += 1
            if placed == kept:
                home[0] = bucket
                return True
            for index in range(placed):
                taken[slot_of(table, hashes[index], bucket)] = False
        return False


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _hash(table: cython.pointer[Table], merge: Merges) -> u64:
    return hash_pair(table, merge.left, merge.right)
