from tokenry.native.types cimport isize, u8, u32

cdef extern from "Python.h" nogil:
    u32 PyUnicode_READ(int width, const void* data, isize index)

cdef extern from * nogil:
    bint likely(bint condition)  # Cython's own hint to the compiler

# The order matters: code tests ranges, such as `kind >= DIGIT` for any letter or digit.
cpdef enum Kind:
    EDGE  # beyond the text
    SPACE
    NEWLINE
    SYMBOL
    MARK  # accents and invisible formatting characters
    PAUSE  # commas, colons and the like
    OPENER
    CLOSER
    QUOTE  # which opens in one language and closes in another
    STOP  # may end a sentence, if a space follows
    FULL_STOP  # ends one wherever it stands
    DIGIT
    UPPER
    LOWER
    CASELESS  # a letter of a script that has spaces but no capitals
    # The scripts without spaces come last.
    HAN
    HIRAGANA
    KATAKANA
    THAI
    OTHER_UNSPACED
    UNSPACED_MARK

cdef enum:
    # A set of kinds, with the bit `1 << kind` for each: those that fill the middle of a sentence.
    # They are SPACE, MARK, and every kind from LOWER on, which the subtraction gives.
    PLAIN = (1 << 30) - (1 << LOWER) + (1 << SPACE) + (1 << MARK)

# What has been decided about the place before a character.
cpdef enum Mark:
    OPEN  # nothing, so the rules of words decide
    CUT  # a word ends here
    JOIN  # no word ends here

cdef struct Text:  # the memory of a `str`
    const void* data
    int width  # of a character, in bytes; a text of width 1 has only Latin-1
    isize length
    const u8* kinds  # by code point
    bint is_open  # more of it is yet to come
    bint was_overrun  # something past its end has been asked for

ctypedef Text* Textp

cdef Text view(str text) except *


cdef inline u32 code_inside(Text* text, isize place) noexcept nogil:
    # The place must lie in the text. `code_at` and `kind_at` take any place, so rules can look
    # around freely.
    return PyUnicode_READ(text.width, text.data, place)


cdef inline bint has_place(Text* text, isize place) noexcept nogil:
    # An answer that was reached without an overrun holds however the text goes on.
    if likely(<size_t>place < <size_t>text.length):  # which a negative place is not
        return True
    text.was_overrun |= place >= 0
    return False


cdef inline u32 code_at(Text* text, isize place) noexcept nogil:
    return code_inside(text, place) if has_place(text, place) else 0


cdef inline u8 kind_at(Text* text, isize place) noexcept nogil:
    return text.kinds[code_inside(text, place)] if has_place(text, place) else <u8>EDGE


cdef inline isize skip_as(Text* text, int width, isize place, u32 kinds) noexcept nogil:
    # `skip`, for a text of this width. Given a constant, the loop has no test of it.
    while place < text.length and kinds >> text.kinds[PyUnicode_READ(width, text.data, place)] & 1:
        place += 1
    return place


cdef inline isize skip(Text* text, isize place, u32 kinds) noexcept nogil:
    # Passes the characters whose kinds are in a set, which has the bit `1 << kind` for each.
    if text.width == 1:
        return skip_as(text, 1, place, kinds)
    return skip_as(text, 2, place, kinds) if text.width == 2 else skip_as(text, 4, place, kinds)


cdef inline isize skip_spaces(Text* text, isize place) noexcept nogil:
    return skip(text, place, 1 << SPACE | 1 << NEWLINE)
