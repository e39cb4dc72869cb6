from tokenry.native.buffer cimport Buffer
from tokenry.native.pair_table cimport Table, hash_pair, slot_number
from tokenry.native.types cimport i32, u32, u64

cdef enum:
    ID_BITS = 21
    RANK_BITS = 64 - 2 * ID_BITS
    NO_ID = (1 << ID_BITS) - 2  # of a row's edge. A free slot has all bits set.
    # A key is `rank << PLACE_BITS | place`, so the least one is the merge to make next.
    PLACE_BITS = 8
    PLACES = 1 << PLACE_BITS
    NO_KEY = 1 << (RANK_BITS + PLACE_BITS)  # no key from here on is a merge


cdef class ByteTables:
    cdef Buffer buckets  # as in a PairTable
    cdef Buffer slots  # each is `packed(left, right) | rank`
    cdef u64 seed
    cdef Buffer joined  # the token that the merge of each rank makes; None if that is the rank itself
    cdef Buffer byte_pairs  # at `left + 256 * right`, the key of two bytes without a place
    cdef i32[256] ids
    cdef readonly bint fits


cdef inline Table table_of(ByteTables tables) noexcept nogil:
    return Table(<u32*>tables.buckets.data, NULL, tables.seed, tables.buckets.length, tables.slots.length)


cdef inline u64 packed(u64 left, u64 right) noexcept nogil:
    return (left << ID_BITS | right) << RANK_BITS


cdef inline u64* slot_of(Table* table, u64* slots, u32 left, u32 right) noexcept nogil:
    # The only slot that can hold a pair.
    return slots + slot_number(table, hash_pair(table, left, right))


cdef inline u32 key_in(u64 slot, u64 pair) noexcept nogil:
    # A packed pair's key without its place. XOR leaves just the rank if the slot holds that pair.
    return min(slot ^ pair, <u64>1 << RANK_BITS) << PLACE_BITS
