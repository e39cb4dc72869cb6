from tokenry.native.types cimport isize, u8, u32

cdef extern from "Python.h" nogil:
    u32 PyUnicode_READ(int width, const void* data, isize index)

cpdef enum Kind:
    EDGE  # beyond the text
    SPACE
    NEWLINE
    SYMBOL
    MARK
    PAUSE  # commas, colons and the like
    OPENER
    CLOSER
    QUOTE  # which opens in one language and closes in another
    STOP  # may end a sentence, if a space follows
    FULL_STOP  # ends one wherever it stands
    DIGIT
    UPPER
    LOWER
    CASELESS
    # The scripts without spaces come last.
    HAN
    HIRAGANA
    KATAKANA
    THAI
    OTHER_UNSPACED
    UNSPACED_MARK

cdef enum:
    # A bit for each kind that fills the middle of a sentence.
    PLAIN = (1 << 30) - (1 << LOWER) + (1 << SPACE) + (1 << MARK)

# What is said of the place before a character.
cpdef enum Mark:
    OPEN
    CUT
    JOIN

cdef struct Text:
    const void* data
    int width
    isize length
    const u8* kinds

ctypedef Text* Textp

cdef Text view(str text) except *


cdef inline u32 code_inside(Text* text, isize place) noexcept nogil:
    return PyUnicode_READ(text.width, text.data, place)


cdef inline u32 code_at(Text* text, isize place) noexcept nogil:
    return code_inside(text, place) if 0 <= place < text.length else 0


cdef inline u8 kind_at(Text* text, isize place) noexcept nogil:
    return text.kinds[code_inside(text, place)] if 0 <= place < text.length else <u8>EDGE
