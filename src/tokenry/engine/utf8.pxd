# One character to and from UTF-8. As under Python's "surrogateescape", the code point
# ESCAPE + b stands for a byte b that is no part of any character.

from libc.string cimport memcpy

from tokenry.engine.native cimport isize, load_part, u8, u32, u64

cdef enum:
    ESCAPE = 0xDC00


cdef inline bint is_escape(u32 c) noexcept nogil:
    return c >> 7 == (ESCAPE + 0x80) >> 7


cdef inline bint is_continuation(u8 byte) noexcept nogil:
    return byte & 0xC0 == 0x80


cdef inline isize write_utf8(u8* out, u32 c) noexcept nogil:
    if c < 0x80:
        out[0] = c
        return 1
    if c < 0x800:
        out[0] = 0xC0 | c >> 6
        out[1] = 0x80 | c & 0x3F
        return 2
    if is_escape(c):
        out[0] = c & 0xFF
        return 1
    if c < 0x10000:
        out[0] = 0xE0 | c >> 12
        out[1] = 0x80 | c >> 6 & 0x3F
        out[2] = 0x80 | c & 0x3F
        return 3
    out[0] = 0xF0 | c >> 18
    out[1] = 0x80 | c >> 12 & 0x3F
    out[2] = 0x80 | c >> 6 & 0x3F
    out[3] = 0x80 | c & 0x3F
    return 4


cdef inline isize read_utf8(const u8* data, isize left, u32* out) noexcept nogil:
    # A continuation byte XOR 0x80 is its six bits; any other byte gives more.
    cdef u32 c = data[0], second, third, fourth
    if c < 0x80:
        out[0] = c
        return 1
    second = data[1] ^ 0x80 if left > 1 else 0xFF
    if c < 0xE0:
        if c >= 0xC2 and second < 0x40:
            out[0] = (c & 0x1F) << 6 | second
            return 2
    elif left > 2:
        third = data[2] ^ 0x80
        c = (c & 0x1F) << 12 | second << 6 | third
        if second | third < 0x40:
            if 0x800 <= c < 0x10000 and c >> 11 != 0xD800 >> 11:
                out[0] = c
                return 3
            fourth = data[3] ^ 0x80 if left > 3 else 0xFF
            if fourth < 0x40 and 0x10400 <= c < 0x14400:
                out[0] = (c & 0xFFFF) << 6 | fourth
                return 4
    out[0] = ESCAPE + data[0]
    return 1


cdef inline isize decode_utf8(const u8* data, isize size, u32* out) noexcept nogil:
    # Returns the number of characters. Both sides lie in Buffers: ASCII goes 16 bytes at a time.
    cdef u8[16] chunk
    cdef isize index, done = 0, count = 0
    cdef u64 union = 0
    cdef u64 high = 0x8080808080808080ULL
    while done < size and not union & high:
        memcpy(chunk, data + done, 16)
        for index in range(16):
            out[done + index] = chunk[index]
        union = load_part(data + done, min(size - done, 8))
        union |= load_part(data + done + 8, max(min(size - done - 8, 8), 0))
        done += 16
    if not union & high:
        return size
    done = count = done - 16
    cdef u32 c
    while done < size:
        done += read_utf8(data + done, size - done, &c)
        out[count] = c
        count += 1
    return count


cdef inline u8 first_byte(u32 c) noexcept nogil:
    cdef u8[4] encoded
    write_utf8(encoded, c)
    return encoded[0]


cdef inline isize utf8_size(u32 c) noexcept nogil:
    cdef u8[4] encoded
    return write_utf8(encoded, c)
