# Reading, comparing and copying short runs of bytes, eight or more at a time.
#
# Handling an exact number of bytes takes a loop whose end the processor mispredicts. So these
# functions go past the end, by fewer than SLACK bytes, and must be given memory that lies in a
# Buffer.

from libc.string cimport memcpy

from tokenry.native.types cimport isize, u8, u32, u64

cdef enum:
    SLACK = 64  # spare bytes after the end of every Buffer


cdef inline u64 load64(const void* source) noexcept nogil:
    cdef u64 value
    memcpy(&value, source, 8)
    return value


cdef inline u64 load_part(const u8* source, isize size) noexcept nogil:
    # The first `size` of 8 bytes, and zeros. The mask is a window on eight 0xFF and eight zeros.
    cdef const char* ones = b"\xff\xff\xff\xff\xff\xff\xff\xff\0\0\0\0\0\0\0\0"
    return load64(source) & load64(ones + 8 - size)


cdef inline bint same_bytes(const u8* a, const u8* b, isize size) noexcept nogil:
    cdef u64 difference = 0
    while size > 8:
        difference |= load64(a) ^ load64(b)
        a, b, size = a + 8, b + 8, size - 8
    return not (difference | (load_part(a, size) ^ load_part(b, size)))


cdef inline void copy_chunks(void* target, const void* source, isize size) noexcept nogil:
    # Copies in chunks of 32 bytes, so it overwrites up to 32 bytes after the target's end.
    cdef isize done = 32
    memcpy(target, source, 32)
    while done < size:
        memcpy(<char*>target + done, <char*>source + done, 32)
        done += 32


cdef inline u32 select(bint condition, u32 if_true, u32 if_false) noexcept nogil:
    # `if_true if condition else if_false`, for a condition that the processor cannot predict.
    # The compiler would make a branch of that. A mask of all ones or all zeros leaves it no choice.
    cdef u32 mask = -<u32>(condition != 0)
    return if_false ^ ((if_false ^ if_true) & mask)
