# Characters to and from UTF-8. As under Python's "surrogateescape", the code point ESCAPE + b
# stands for a byte b that is no part of any character.
#
#     U+0000 to U+007F    0xxxxxxx
#     U+0080 to U+07FF    110xxxxx 10xxxxxx
#     U+0800 to U+FFFF    1110xxxx 10xxxxxx 10xxxxxx
#     from U+10000 on     11110xxx 10xxxxxx 10xxxxxx 10xxxxxx

from libc.string cimport memcpy

from tokenry.native.memory cimport load_part
from tokenry.native.types cimport isize, u8, u32, u64

cdef enum:
    ESCAPE = 0xDC00


cdef inline bint is_escape(u32 c) noexcept nogil:
    return ESCAPE + 0x80 <= c <= ESCAPE + 0xFF


cdef inline bint is_surrogate(u32 c) noexcept nogil:
    return 0xD800 <= c < 0xE000


cdef inline bint is_continuation(u8 byte) noexcept nogil:
    return byte & 0xC0 == 0x80


cdef inline isize write_utf8(u8* out, u32 c) noexcept nogil:
    # Writes one character, and returns its size.
    if c < 0x80:
        out[0] = c
        return 1
    if c < 0x800:
        out[0] = 0xC0 | (c >> 6)
        out[1] = 0x80 | (c & 0x3F)
        return 2
    if is_escape(c):
        out[0] = c - ESCAPE
        return 1
    if c < 0x10000:
        out[0] = 0xE0 | (c >> 12)
        out[1] = 0x80 | (c >> 6 & 0x3F)
        out[2] = 0x80 | (c & 0x3F)
        return 3
    out[0] = 0xF0 | (c >> 18)
    out[1] = 0x80 | (c >> 12 & 0x3F)
    out[2] = 0x80 | (c >> 6 & 0x3F)
    out[3] = 0x80 | (c & 0x3F)
    return 4


cdef inline isize read_utf8(const u8* data, isize left, u32* out) noexcept nogil:
    # Reads one character from the `left` bytes that remain, and returns its size.
    # A continuation byte XOR 0x80 is its six bits, and any other byte gives 0x40 or more.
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
        # Five bits of the first byte are kept. The highest, 0x10000 here, says that there are four.
        c = (c & 0x1F) << 12 | second << 6 | third
        if (second | third) < 0x40:
            if 0x800 <= c < 0x10000 and not is_surrogate(c):
                out[0] = c
                return 3
            fourth = data[3] ^ 0x80 if left > 3 else 0xFF
            if fourth < 0x40 and 0x10000 + (0x10000 >> 6) <= c < 0x10000 + (0x110000 >> 6):
                out[0] = (c & 0xFFFF) << 6 | fourth
                return 4
    out[0] = ESCAPE + data[0]
    return 1


cdef inline isize decode_utf8(const u8* data, isize size, u32* out) noexcept nogil:
    # Reads `size` bytes, and returns the number of characters. Both sides lie in Buffers.
    # Bytes are widened 16 at a time on the guess that they are ASCII, until a high bit shows up.
    cdef u8[16] chunk
    cdef isize index, done = 0, count = 0
    cdef u64 union = 0
    cdef u64 high_bits = 0x8080808080808080ULL
    while done < size and not union & high_bits:
        memcpy(chunk, data + done, 16)
        for index in range(16):
            out[done + index] = chunk[index]
        union = load_part(data + done, min(size - done, 8))
        union |= load_part(data + done + 8, max(min(size - done - 8, 8), 0))
        done += 16
    if not union & high_bits:
        return size
    done = count = done - 16
    cdef u32 c
    while done < size:
        done += read_utf8(data + done, size - done, &c)
        out[count] = c
        count += 1
    return count


cdef inline isize encode_utf8(const u32* chars, isize count, u8* out) noexcept nogil:
    # Writes `count` characters, and returns their size. `out` has room for four bytes each.
    # They are first narrowed on the guess that they are ASCII, which needs no branch.
    cdef isize at, size = 0
    cdef u32 union = 0
    for at in range(count):
        out[at] = chars[at]
        union |= chars[at]
    if union < 0x80:
        return count
    for at in range(count):
        size += write_utf8(out + size, chars[at])
    return size


cdef inline u8 first_byte(u32 c) noexcept nogil:
    cdef u8[4] encoded
    write_utf8(encoded, c)
    return encoded[0]


cdef inline isize utf8_size(u32 c) noexcept nogil:
    cdef u8[4] encoded
    return write_utf8(encoded, c)
