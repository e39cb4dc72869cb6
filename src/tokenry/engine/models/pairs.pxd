from tokenry.engine.buffer cimport Buffer
from tokenry.engine.native cimport isize, mix, u32, u64

cdef enum:
    NO_RANK = 0x7FFFFFFF

cdef struct Merge:  # as the spec packs it
    u32 left
    u32 right
    u32 joined
    u32 rank

ctypedef Merge* Merges


cdef class Pairs:
    cdef Buffer bucket_memory, slot_memory
    cdef u32* buckets
    cdef Merge* slots
    cdef u64 seed, bucket_count, slot_count
    cdef bint build(self, const Merge* merges, isize count) except -1
    cdef bint place(self, const Merge* merges, u32* members, isize count, unsigned char* taken)


cdef inline u64 hash_pair(Pairs pairs, u32 left, u32 right) noexcept nogil:
    cdef u64 hash = mix((<u64>left << 32 | right) + pairs.seed)
    return mix(hash ^ hash >> 32)


cdef inline u32 bucket_of(Pairs pairs, u64 hash) noexcept nogil:
    return (hash >> 32) * pairs.bucket_count >> 32


cdef inline u32 filter_bit(u64 hash) noexcept nogil:
    return 0x10000U << (hash >> 28 & 15)


cdef inline u32 slot_of(Pairs pairs, u64 hash, u32 pilot) noexcept nogil:
    return 1 + ((mix(hash ^ pilot) >> 32) * pairs.slot_count >> 32)


cdef inline Merge* locate(Pairs pairs, u32 left, u32 right) noexcept nogil:
    # The one slot that can hold this pair. Most absent pairs get slot 0, which stays in cache.
    cdef u64 hash = hash_pair(pairs, left, right)
    cdef u32 bucket = pairs.buckets[bucket_of(pairs, hash)]
    cdef u32 passes = -<u32>(bucket & filter_bit(hash) != 0)
    return pairs.slots + (slot_of(pairs, hash, bucket & 0xFFFF) & passes)


cdef inline u32 rank_in(const Merge* slot, u32 left, u32 right) noexcept nogil:
    cdef u32 differs = -<u32>((slot.left ^ left | slot.right ^ right) != 0)
    return (slot.rank | differs) & NO_RANK
