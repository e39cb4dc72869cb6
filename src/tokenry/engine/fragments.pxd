from tokenry.engine.native cimport u32

# The letters are too many for a class each, so they share. A left class fixes the last byte of a
# letter's UTF-8, and a right class its first, since a token may hold only that much of it.
cdef enum:
    FIRST = 0x3000  # from kana to Hangul, whose first bytes are E3 to ED
    END = 0xD800
    LEFT_CLASSES = 576
    ALIKE = 61  # the right classes of one first byte
    RIGHT_CLASSES = 11 * ALIKE


cdef inline u32 left_class(u32 c) noexcept nogil:
    return c % LEFT_CLASSES


cdef inline u32 right_class(u32 c) noexcept nogil:
    return ((c - FIRST) >> 12) * ALIKE + c % ALIKE
