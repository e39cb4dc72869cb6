from tokenry.engine.native cimport isize, u8, u32, u64
from tokenry.engine.slab cimport Slab

cdef enum:
    NO_RANK = 0x3FFFFFFF
    RANK_BIAS = 0x00100000  # added to the ranks in the table: see `merging`

cdef struct Merge:  # as the spec packs it
    u32 left
    u32 right
    u32 joined
    u32 rank

cdef struct Table:  # plain data, which a hot loop copies to keep it in registers
    u32* buckets  # a pilot in the high half, and a filter in the low
    Merge* slots
    u64 seed
    u64 bucket_count
    u64 slot_count

ctypedef Merge* Merges


cdef class Pairs:
    cdef Slab memory
    cdef Table table
    cdef Merge barred  # the candidate of no pair
    cdef bint build(self, Merge* merges, isize count) except -1
    cdef bint place(self, u64* hashes, isize count, u8* taken)


cdef inline u64 hash_pair(const Table* pairs, u32 left, u32 right) noexcept nogil:
    # No two pairs have the same.
    return (<u64>left << 32 | right) * pairs.seed


cdef inline u64 bucket_of(const Table* pairs, u64 hash) noexcept nogil:
    return (hash >> 32) * pairs.bucket_count >> 32


cdef inline u32 filter_bit(u64 hash) noexcept nogil:
    return hash >> 32 & 15


cdef inline u64 slot_of(const Table* pairs, u64 hash, u32 bucket) noexcept nogil:
    return ((hash ^ bucket) * pairs.seed >> 32) * pairs.slot_count >> 32


cdef inline Merge* candidate(const Table* pairs, u64 hash) noexcept nogil:
    # The one slot that can hold a pair. If the filter knows that none does, slot 0 stands in.
    cdef u32 bucket = pairs.buckets[bucket_of(pairs, hash)]
    return pairs.slots + slot_of(pairs, hash, bucket) * (bucket >> filter_bit(hash) & 1)


cdef inline u64 rank_of(const Merge* merge, u32 left, u32 right) noexcept nogil:
    # Of a pair, given its candidate.
    return (merge.rank | -<u32>(merge.left ^ left | merge.right ^ right != 0)) & NO_RANK
