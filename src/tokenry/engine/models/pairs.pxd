from tokenry.engine.buffer cimport Buffer
from tokenry.engine.native cimport isize, mix, prefetch, u32, u64

cdef enum:
    NO_RANK = 0x3FFFFFFF
    RANK_BIAS = 0x00100000  # see `merging`
    DIRECT = 256  # pairs of this many ids, from `base` on, are in a plain table too

cdef struct Merge:  # as the spec packs it
    u32 left
    u32 right
    u32 joined
    u32 rank

cdef struct Slot:
    u64 hash  # no two pairs have the same
    u32 joined
    u32 rank

cdef struct Outcome:
    u32 joined
    u32 rank

cdef struct Table:  # plain data, which a hot loop copies to keep it in registers
    u32* buckets
    Slot* slots
    Outcome* direct
    u64 seed
    u64 bucket_count
    u64 slot_count
    u32 base

cdef struct Query:
    u64 hash
    void* address  # of the bucket, and then of the slot
    u64* key  # gets the rank, or NO_RANK, in its high half
    u32* joined

ctypedef Merge* Merges
ctypedef Slot* Slots
ctypedef Query* Queries


cdef class Pairs:
    cdef Buffer bucket_memory, slot_memory, direct_memory
    cdef Table table
    cdef bint build(self, const Merge* merges, isize count) except -1
    cdef bint place(self, Slot* members, isize count, unsigned char* taken)


cdef void answer(const Table* pairs, Query* queries, isize count) noexcept nogil


cdef inline u64 hash_pair(const Table* pairs, u32 left, u32 right) noexcept nogil:
    cdef u64 hash = mix((<u64>left << 32 | right) + pairs.seed)
    return hash ^ hash >> 32


cdef inline u32 bucket_of(const Table* pairs, u64 hash) noexcept nogil:
    return (hash >> 32) * pairs.bucket_count >> 32


cdef inline u32 filter_bit(u64 hash) noexcept nogil:
    return 0x10000U << (hash >> 32 & 15)


cdef inline u32 slot_of(const Table* pairs, u64 hash, u32 pilot) noexcept nogil:
    return 1 + (<u64><u32>(<u32>hash * (2 * pilot + 1) + (hash >> 24)) * pairs.slot_count >> 32)


cdef inline void ask(const Table* pairs, Query* query, u32 left, u32 right) noexcept nogil:
    query.hash = hash_pair(pairs, left, right)
    query.address = pairs.buckets + bucket_of(pairs, query.hash)
    prefetch(query.address)
