from tokenry.engine.buffer cimport Buffer
from tokenry.engine.native cimport isize, mix, prefetch, u8, u16, u32, u64

cdef enum:
    NO_RANK = 0x3FFFFFFF
    RANK_BIAS = 0x00100000  # see `merging`
    DIRECT = 256  # pairs of this many ids, from `base` on, are in a plain table too

cdef struct Merge:  # as the spec packs it
    u32 left
    u32 right
    u32 joined
    u32 rank

cdef struct Outcome:
    u32 joined
    u32 rank

cdef struct Table:  # plain data, which a hot loop copies to keep it in registers
    u16* pilots
    u32* slots
    Merge* merges
    Outcome* direct
    u64 seed
    u64 bucket_count
    u64 slot_count
    u32 index_mask  # the bits of a slot that number a merge; the rest are from its hash
    u32 base

cdef struct Query:
    u64 hash
    void* address  # of the pilot, then of the slot, then of the merge
    u64* key  # gets the rank, or NO_RANK, in its high half
    u32* joined
    u32 left
    u32 right

cdef struct Member:  # of a bucket, while the table is built
    u64 hash
    u32 index

ctypedef Merge* Merges
ctypedef Member* Members
ctypedef Query* Queries


cdef class Pairs:
    cdef bytes packed
    cdef Buffer pilot_memory, slot_memory, direct_memory
    cdef Table table
    cdef bint build(self, isize count) except -1
    cdef bint place(self, Member* members, isize count, u8* taken)


cdef void answer(const Table* pairs, Query* queries, isize count) noexcept nogil


cdef inline u64 hash_pair(const Table* pairs, u32 left, u32 right) noexcept nogil:
    # No two pairs have the same.
    cdef u64 hash = mix((<u64>left << 32 | right) + pairs.seed)
    return hash ^ hash >> 32


cdef inline u32 bucket_of(const Table* pairs, u64 hash) noexcept nogil:
    return (hash >> 32) * pairs.bucket_count >> 32


cdef inline u32 slot_of(const Table* pairs, u64 hash, u32 pilot) noexcept nogil:
    return <u64><u32>(<u32>hash * (2 * pilot + 1) + (hash >> 24)) * pairs.slot_count >> 32


cdef inline u32 tag_of(const Table* pairs, u64 hash) noexcept nogil:
    return <u32>(hash >> 8) & ~pairs.index_mask


cdef inline void ask(const Table* pairs, Query* query, u32 left, u32 right) noexcept nogil:
    query.left, query.right, query.hash = left, right, hash_pair(pairs, left, right)
    query.address = pairs.pilots + bucket_of(pairs, query.hash)
    prefetch(query.address)
