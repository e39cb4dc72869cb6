# One character to and from UTF-8. As under Python's "surrogateescape", the code point
# ESCAPE + b stands for a byte b that is no part of any character.

from tokenry.engine.native cimport isize, u8, u32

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
    cdef u32 c = data[0]
    if c < 0x80:
        out[0] = c
        return 1
    if c >= 0xC2 and left > 1 and is_continuation(data[1]):
        if c < 0xE0:
            out[0] = (c & 0x1F) << 6 | data[1] & 0x3F
            return 2
        if left > 2 and is_continuation(data[2]):
            c = (c & 0x1F) << 12 | (data[1] & 0x3F) << 6 | data[2] & 0x3F
            if 0x800 <= c < 0x10000 and c >> 11 != 0xD800 >> 11:
                out[0] = c
                return 3
            if c >= 0x10000 and left > 3 and is_continuation(data[3]):
                c = (c & 0xFFFF) << 6 | data[3] & 0x3F
                if 0x10000 <= c < 0x110000:
                    out[0] = c
                    return 4
    out[0] = ESCAPE + data[0]
    return 1


cdef inline isize utf8_size(u32 c) noexcept nogil:
    return 1 + (c >= 0x80) + (c >= 0x800) + (c >= 0x10000) - 2 * is_escape(c)
