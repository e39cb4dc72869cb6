# Hashes of numbers and of bytes. The high bits are the good ones, so a table of `2 ** bits` slots
# uses `hash >> (64 - bits)`.

from tokenry.native.memory cimport load64, load_part
from tokenry.native.types cimport isize, u8, u64


cdef inline u64 mix(u64 value) noexcept nogil:
    # Fibonacci hashing: the factor is 2 ** 64 divided by the golden ratio.
    return value * 0x9E3779B97F4A7C15ULL


cdef inline u64 fold(u64 hash) noexcept nogil:
    # Multiplying carries bits only upwards. This brings the high ones down for the next `mix`.
    return hash ^ (hash >> 32)


cdef inline u64 hash_bytes(const u8* data, isize size, u64 seed) noexcept nogil:
    # `data` lies in a Buffer.
    cdef u64 hash = seed + size
    while size > 8:
        hash = fold(mix(hash ^ load64(data)))
        data += 8
        size -= 8
    return mix(fold(mix(hash ^ load_part(data, size))))
