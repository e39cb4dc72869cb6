"""BPE's merges in a perfect hash table, so that a look-up has no branch to mispredict.

A pair's hash picks a bucket. The bucket holds a 16-bit filter of its pairs, and a 16-bit pilot
that was chosen to send each of them to a slot of its own ("hash and displace").
"""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

import cython
from cython.cimports.tokenry.engine.buffer import Buffer, room
from cython.cimports.tokenry.engine.models.pairs import (
    DIRECT,
    NO_RANK,
    RANK_BIAS,
    Merge,
    Merges,
    Outcome,
    Queries,
    Query,
    Slot,
    Slots,
    Table,
    bucket_of,
    filter_bit,
    hash_pair,
    slot_of,
)
from cython.cimports.tokenry.engine.native import isize, prefetch, u8p, u32, u32p, u64


@cython.final
@cython.cclass
class Pairs:
    def __init__(self, packed: bytes, base: u32) -> None:
        table: cython.pointer[Table] = cython.address(self.table)
        merges: Merges = cython.cast(Merges, cython.cast(cython.p_char, packed))
        count: isize = len(packed) // cython.sizeof(Merge)
        self.bucket_memory, self.slot_memory = Buffer(4), Buffer(cython.sizeof(Slot))
        table.bucket_count = count * 2 // 5 + 1
        table.slot_count = count * 3 // 2 + 8
        table.seed = 0
        while not self.build(merges, count):
            table.seed = table.seed * 0x5851F42D4C957F2D + 1

        self.direct_memory = Buffer(cython.sizeof(Outcome))
        table.direct = cython.cast(
            cython.pointer[Outcome], self.direct_memory.fill(DIRECT * DIRECT, 0)
        )
        table.base = base
        index: isize
        for index in range(DIRECT * DIRECT):
            table.direct[index].rank = NO_RANK
        for index in range(count):
            left: u32 = merges[index].left - base
            right: u32 = merges[index].right - base
            if left | right < DIRECT:
                outcome: Outcome = Outcome(merges[index].joined, merges[index].rank + RANK_BIAS)
                table.direct[left * DIRECT + right] = outcome

    def build(self, merges: cython.pointer[cython.const[Merge]], count: isize) -> cython.bint:
        table: cython.pointer[Table] = cython.address(self.table)
        table.buckets = cython.cast(u32p, self.bucket_memory.fill(table.bucket_count, 0))
        table.slots = cython.cast(Slots, self.slot_memory.fill(table.slot_count + 1, 0xFF))
        start_memory: Buffer = Buffer(4)
        sorted_memory: Buffer = Buffer(cython.sizeof(Slot))
        taken_memory: Buffer = Buffer(1)
        starts: u32p = cython.cast(u32p, start_memory.fill(table.bucket_count + 1, 0))
        ordered: Slots = cython.cast(Slots, room(sorted_memory, count))
        taken: u8p = cython.cast(u8p, taken_memory.fill(table.slot_count + 1, 0))

        # A counting sort by bucket, which leaves each bucket's merges last first.
        largest: u32 = 0
        index: isize
        for index in range(count):
            starts[bucket_of(table, hash_pair(table, merges[index].left, merges[index].right))] += 1
        bucket: isize
        for bucket in range(table.bucket_count):
            largest = max(largest, starts[bucket] - (starts[bucket - 1] if bucket else 0))
            starts[bucket + 1] += starts[bucket]
        for index in range(count):
            hash: u64 = hash_pair(table, merges[index].left, merges[index].right)
            bucket = bucket_of(table, hash)
            starts[bucket] -= 1
            ordered[starts[bucket]] = Slot(
                hash, merges[index].joined, merges[index].rank + RANK_BIAS
            )

        wanted: isize
        # Large buckets are the hardest to place, so they go first, while the table is empty.
        for wanted in range(min(largest, 8), 0, -1):
            for bucket in range(table.bucket_count):
                size: isize = starts[bucket + 1] - starts[bucket]
                if min(size, 8) == wanted and not self.place(ordered + starts[bucket], size, taken):
                    return False
        return True

    def place(self, members: Slots, count: isize, taken: u8p) -> cython.bint:
        """Find the pilot of one bucket. Of copies of a pair, the first counts."""
        table: cython.pointer[Table] = cython.address(self.table)
        kept: isize = 1
        index: isize
        for index in range(1, count):
            members[kept] = members[index]
            copy: isize = 0
            while members[copy].hash != members[kept].hash:
                copy += 1
            kept += copy == kept
            if kept == 64:
                return False
        pilot: u32
        for pilot in range(0x10000):
            placed: isize = 0
            while placed < kept and not taken[slot_of(table, members[placed].hash, pilot)]:
                taken[slot_of(table, members[placed].hash, pilot)] = True
                placed += 1
            if placed == kept:
                for index in range(kept):
                    hash: u64 = members[index].hash
                    table.slots[slot_of(table, hash, pilot)] = members[index]
                    table.buckets[bucket_of(table, hash)] |= pilot | filter_bit(hash)
                return True
            for index in range(placed):
                taken[slot_of(table, members[index].hash, pilot)] = False
        return False


def answer(
    pairs: cython.pointer[cython.const[Table]], queries: Queries, count: isize
) -> cython.void:
    """Finish the queries that `ask` began. Each pass fetches what the next one reads."""
    table: Table = pairs[0]
    index: isize
    for index in range(count):
        hash: u64 = queries[index].hash
        bucket: u32 = cython.cast(u32p, queries[index].address)[0]
        # Most absent pairs fail the filter and get the empty slot 0, which stays in the cache.
        passes: u32 = -cython.cast(u32, bucket & filter_bit(hash) != 0)
        slot: Slots = table.slots + (slot_of(cython.address(table), hash, bucket & 0xFFFF) & passes)
        queries[index].address = slot
        prefetch(slot)
    for index in range(count):
        query: Query = queries[index]
        slot = cython.cast(Slots, query.address)
        absent: u32 = -cython.cast(u32, slot.hash != query.hash)
        query.joined[0] = slot.joined
        query.key[0] |= cython.cast(u64, (slot.rank | absent) & NO_RANK) << 32
