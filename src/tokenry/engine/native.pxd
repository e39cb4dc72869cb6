# The C types and compiler built-ins that the compiled modules share.

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

ctypedef uint8_t u8
ctypedef uint16_t u16
ctypedef uint32_t u32
ctypedef uint64_t u64
ctypedef int32_t i32
ctypedef Py_ssize_t isize

ctypedef u8* u8p
ctypedef u16* u16p
ctypedef u32* u32p
ctypedef u64* u64p

cdef extern from * nogil:
    void prefetch "__builtin_prefetch" (const void* address)

cdef extern from "<sys/mman.h>" nogil:
    int MADV_HUGEPAGE
    int madvise(void* address, size_t length, int advice)


cdef inline u64 load64(const void* source) noexcept nogil:
    cdef u64 value
    memcpy(&value, source, 8)
    return value


cdef inline u64 mix(u64 value) noexcept nogil:
    # Fibonacci hashing: the high bits of the result are the good ones.
    return value * 0x9E3779B97F4A7C15ULL


cdef inline u64 hash_bytes(const u8* data, isize length) noexcept nogil:
    # Reads up to 8 bytes past the end, as a Buffer allows, and masks them out.
    cdef const char* ones = b"\xff\xff\xff\xff\xff\xff\xff\xff\0\0\0\0\0\0\0\0"
    cdef u64 value = length
    while length > 8:
        value = mix(value ^ load64(data))
        value ^= value >> 32
        data += 8
        length -= 8
    value = mix(value ^ (load64(data) & load64(ones + 8 - length)))
    return mix(value ^ (value >> 32))


cdef inline void copy_chunks(void* target, const void* source, isize size) noexcept nogil:
    # Copies up to 32 bytes too many, as a Buffer allows: faster than an exact copy when short.
    cdef isize done = 32
    memcpy(target, source, 32)
    while done < size:
        memcpy(<char*>target + done, <char*>source + done, 32)
        done += 32
