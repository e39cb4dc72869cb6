from tokenry.engine.native cimport isize
from tokenry.text.boundaries.characters cimport NEWLINE, Text, code_at, kind_at

cdef bint is_item(Text* text, isize start, isize end, bint listing) noexcept nogil
cdef isize marker_end(Text* text, isize start) noexcept nogil


cdef inline isize line_breaks(Text* text, isize start, isize end) noexcept nogil:
    # CRLF is one, and a paragraph separator is two.
    cdef isize place, count = 0
    for place in range(start, end):
        if kind_at(text, place) == NEWLINE:
            count += code_at(text, place) != 13 or code_at(text, place + 1) != 10
            count += code_at(text, place) == 0x2029
    return count
