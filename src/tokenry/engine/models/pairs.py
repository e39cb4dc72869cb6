"""BPE's merges in a perfect hash table, so that a look-up has no branch to mispredict.

A pair's hash picks a bucket, whose pilot was chosen to send each of its pairs to a slot of its own
("hash and displace"). A slot only numbers a merge. So the table is small, and the merges stay in
the spec's order, with the frequent ones together in the processor's cache.
"""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

import cython
from cython.cimports.tokenry.engine.buffer import Buffer, room
from cython.cimports.tokenry.engine.models.pairs import (
    DIRECT,
    NO_RANK,
    RANK_BIAS,
    Member,
    Members,
    Merge,
    Merges,
    Outcome,
    Queries,
    Table,
    bucket_of,
    hash_pair,
    slot_of,
    tag_of,
)
from cython.cimports.tokenry.engine.native import isize, prefetch, u8p, u16p, u32, u32p, u64


@cython.final
@cython.cclass
class Pairs:
    def __init__(self, packed: bytes, base: u32) -> None:
        count: isize = len(packed) // cython.sizeof(Merge)
        self.packed = packed or b"\xff" * cython.sizeof(Merge)  # a failed look-up reads the first
        self.pilot_memory, self.slot_memory = Buffer(2), Buffer(4)
        table: cython.pointer[Table] = cython.address(self.table)
        table.merges = cython.cast(Merges, cython.cast(cython.p_char, self.packed))
        table.bucket_count = count * 2 // 5 + 1
        table.slot_count = count * 4 // 3 + 8
        table.index_mask = (1 << int(count).bit_length()) - 1
        table.seed = 0
        while not self.build(count):
            table.seed = table.seed * 0x5851F42D4C957F2D + 1

        self.direct_memory = Buffer(cython.sizeof(Outcome))
        table.direct = cython.cast(
            cython.pointer[Outcome], room(self.direct_memory, DIRECT * DIRECT)
        )
        table.base = base
        index: isize
        for index in range(DIRECT * DIRECT):
            table.direct[index] = Outcome(0, NO_RANK)
        for index in range(count):
            merge: Merge = table.merges[index]
            left: u32 = merge.left - base
            right: u32 = merge.right - base
            if left | right < DIRECT:
                table.direct[left * DIRECT + right] = Outcome(merge.joined, merge.rank + RANK_BIAS)

    def build(self, count: isize) -> cython.bint:
        table: cython.pointer[Table] = cython.address(self.table)
        merges: Merges = table.merges
        table.pilots = cython.cast(u16p, self.pilot_memory.fill(table.bucket_count, 0))
        table.slots = cython.cast(u32p, self.slot_memory.fill(table.slot_count, 0))
        start_memory: Buffer = Buffer(4)
        member_memory: Buffer = Buffer(cython.sizeof(Member))
        taken_memory: Buffer = Buffer(1)
        chosen_memory: Buffer = Buffer(4)
        chosen: u32p = cython.cast(u32p, room(chosen_memory, table.bucket_count))
        starts: u32p = cython.cast(u32p, start_memory.fill(table.bucket_count + 1, 0))
        members: Members = cython.cast(Members, room(member_memory, count))
        taken: u8p = cython.cast(u8p, taken_memory.fill(table.slot_count, 0))

        # A counting sort by bucket, which leaves each bucket's merges last first.
        index: isize
        for index in range(count):
            starts[bucket_of(table, hash_pair(table, merges[index].left, merges[index].right))] += 1
        bucket: isize
        for bucket in range(table.bucket_count):
            starts[bucket + 1] += starts[bucket]
        for index in range(count):
            hash: u64 = hash_pair(table, merges[index].left, merges[index].right)
            bucket = bucket_of(table, hash)
            starts[bucket] -= 1
            members[starts[bucket]] = Member(hash, index)

        # Large buckets are the hardest to place, so they go first, while the table is empty.
        wanted: isize
        for wanted in range(5, 0, -1):
            found: isize = 0
            for bucket in range(table.bucket_count):
                chosen[found] = bucket
                found += min(starts[bucket + 1] - starts[bucket], 5) == wanted
            for index in range(found):
                prefetch(members + starts[chosen[min(index + 8, found - 1)]])
                start: u32p = starts + chosen[index]
                if not self.place(members + start[0], start[1] - start[0], taken):
                    return False
        return True

    def place(self, members: Members, count: isize, taken: u8p) -> cython.bint:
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
            clash: u32 = 0
            for index in range(kept):  # most pilots fail, at a member that no branch can predict
                clash |= taken[slot_of(table, members[index].hash, pilot)]
            if clash:
                continue
            placed: isize = 0
            while placed < kept and not taken[slot_of(table, members[placed].hash, pilot)]:
                taken[slot_of(table, members[placed].hash, pilot)] = True
                placed += 1
            if placed == kept:
                table.pilots[bucket_of(table, members.hash)] = pilot
                for index in range(kept):
                    hash: u64 = members[index].hash
                    table.slots[slot_of(table, hash, pilot)] = (
                        tag_of(table, hash) | members[index].index
                    )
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
        pilot: u32 = cython.cast(u16p, queries[index].address)[0]
        slot: u32p = table.slots + slot_of(cython.address(table), queries[index].hash, pilot)
        queries[index].address = slot
        prefetch(slot)
    for index in range(count):
        # With another pair's tag the number is too large, and merge 0, which is at hand, stands in.
        number: u32 = cython.cast(u32p, queries[index].address)[0]
        number ^= tag_of(cython.address(table), queries[index].hash)
        merge: Merges = table.merges + (number & -cython.cast(u32, number <= table.index_mask))
        queries[index].address = merge
        prefetch(merge)
    for index in range(count):
        query: Queries = queries + index
        merge = cython.cast(Merges, query.address)
        absent: u32 = -cython.cast(u32, merge.left ^ query.left | merge.right ^ query.right != 0)
        rank: u64 = (merge.rank + RANK_BIAS | absent) & NO_RANK
        query.joined[0] = merge.joined
        query.key[0] |= rank << 32
