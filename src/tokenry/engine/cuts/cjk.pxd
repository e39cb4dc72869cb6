from tokenry.native.types cimport u32

# The letters are too many to tell apart, so each has a left and a right class that it shares with
# others. A token may hold only the last byte of the letter on its left, or only the first byte of
# the one on its right, so the classes are chosen to fix those bytes.
cdef enum:
    FIRST_LETTER = 0x3000  # the letters run from kana to Hangul, and have three bytes each in UTF-8
    END_OF_LETTERS = 0xD800
    FIRST_BYTE = 0xE3  # of FIRST_LETTER
    LAST_BYTE = 0xED  # the first byte of END_OF_LETTERS - 1
    LEFT_CLASSES = 9 * 64  # 64 fixes the last byte's six bits; 9 keeps the table near 400 kB
    CLASSES_PER_BYTE = 61  # the right classes for each first byte: a prime, to spread the letters
    RIGHT_CLASSES = (LAST_BYTE - FIRST_BYTE + 1) * CLASSES_PER_BYTE


cdef inline u32 left_class(u32 c) noexcept nogil:
    return c % LEFT_CLASSES


cdef inline u32 right_class(u32 c) noexcept nogil:
    # The first byte changes every 4096 code points.
    return (c - FIRST_LETTER) // 4096 * CLASSES_PER_BYTE + c % CLASSES_PER_BYTE
