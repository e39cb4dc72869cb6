from tokenry.native.merges cimport Merge
from tokenry.native.buffer cimport Buffer
from tokenry.native.types cimport isize, u8, u32, u64

cdef enum:
    NO_RANK = 0x3FFFFFFF  # above every rank
    RANK_BIAS = 0x00100000  # is added to each rank in the table; merging.py says why

cdef struct Table:  # plain data, which a hot loop copies to keep it in registers
    u32* buckets  # each has its pilot in the high 16 bits, and its filter in the low 16
    Merge* slots
    u64 seed  # odd
    u64 bucket_count
    u64 slot_count


cdef class PairTable:
    cdef Buffer slots, buckets
    cdef u64 seed
    cdef readonly u32 highest_rank
    cdef Table table(self) noexcept nogil
    cdef bint build(self, Merge* merges, isize count) except -1
    cdef bint place(self, u64* hashes, isize count, u8* taken)


cdef inline u64 hash_pair(const Table* pairs, u32 left, u32 right) noexcept nogil:
    # Multiplying by an odd number loses no bits, so no two pairs have the same hash.
    return (<u64>left << 32 | right) * pairs.seed


cdef inline u64 scale(u64 hash, u64 count) noexcept nogil:
    # A number below `count`. The hash's high half is read as a fraction, which spares a division.
    return (hash >> 32) * count >> 32


cdef inline u64 bucket_of(const Table* pairs, u64 hash) noexcept nogil:
    return scale(hash, pairs.bucket_count)


cdef inline u32 filter_bit(u64 hash) noexcept nogil:
    # One of the filter's 16, by the bits of the hash that matter least to `bucket_of`.
    return (hash >> 32) % 16


cdef inline u64 slot_of(const Table* pairs, u64 hash, u32 bucket) noexcept nogil:
    return scale((hash ^ bucket) * pairs.seed, pairs.slot_count)


cdef inline u64 slot_number(const Table* pairs, u64 hash) noexcept nogil:
    # The one slot that can hold a pair. If the filter rules the pair out, the product is 0: slot 0
    # is always in the processor's cache, and does not hold this pair either.
    cdef u32 bucket = pairs.buckets[bucket_of(pairs, hash)]
    return slot_of(pairs, hash, bucket) * (bucket >> filter_bit(hash) & 1)


cdef inline Merge* candidate(const Table* pairs, u64 hash) noexcept nogil:
    return pairs.slots + slot_number(pairs, hash)


cdef inline u64 rank_of(const Merge* merge, u32 left, u32 right) noexcept nogil:
    # The candidate's biased rank if it is for this pair, and else NO_RANK, which is all ones.
    cdef u32 is_other = ((merge.left ^ left) | (merge.right ^ right)) != 0
    return (merge.rank | -is_other) & NO_RANK
