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

cdef enum:
    PAGE = 4096
    HUGE_PAGE = 2 << 20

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


cdef inline u64 load_part(const u8* source, isize size) noexcept nogil:
    # The first `size` of 8 bytes. It reads them all, as a Buffer allows.
    cdef const char* ones = b"\xff\xff\xff\xff\xff\xff\xff\xff\0\0\0\0\0\0\0\0"
    return load64(source) & load64(ones + 8 - size)


cdef inline bint same_bytes(const u8* a, const u8* b, isize length) noexcept nogil:
    cdef u64 difference = 0
    while length > 8:
        difference |= load64(a) ^ load64(b)
        a, b, length = a + 8, b + 8, length - 8
    return not difference | load_part(a, length) ^ load_part(b, length)


cdef inline u64 hash_bytes(const u8* data, isize length) noexcept nogil:
    cdef u64 value = length
    while length > 8:
        value = mix(value ^ load64(data))
        value ^= value >> 32
        data += 8
        length -= 8
    value = mix(value ^ load_part(data, length))
    return mix(value ^ (value >> 32))


cdef inline void copy_chunks(void* target, const void* source, isize size) noexcept nogil:
    # Copies up to 32 bytes too many, as a Buffer allows: faster than an exact copy when short.
    cdef isize done = 32
    memcpy(target, source, 32)
    while done < size:
        memcpy(<char*>target + done, <char*>source + done, 32)
        done += 32
