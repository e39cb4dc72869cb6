from tokenry.native.types cimport isize
from tokenry.text.boundaries.characters cimport NEWLINE, Text, code_at, kind_at
from tokenry.text.boundaries.gaps cimport Gap

cdef bint ends_heading(Text* text, Gap* gap) noexcept nogil
cdef bint is_wrapped(Text* text, Gap* gap) noexcept nogil
cdef bint is_underline(Text* text, isize start) noexcept nogil
cdef bint is_divider(Text* text, Gap* gap) noexcept nogil
cdef bint is_item(Text* text, isize start, isize end, bint listing) noexcept nogil
cdef isize marker_end(Text* text, isize start) noexcept nogil
cdef void skip_emphasis(Text* text, Gap* gap) noexcept nogil


cdef inline bint is_emphasis(Text* text, isize place) noexcept nogil:
    # Whether this is one of Markdown's marks of emphasis or code.
    return code_at(text, place) in (c"*", c"_", c"`")


cdef inline bint is_row(Text* text, isize start) noexcept nogil:
    # Whether the three characters from `start` on are the same.
    return code_at(text, start) == code_at(text, start + 1) == code_at(text, start + 2)


cdef inline isize line_breaks(Text* text, isize start, isize end) noexcept nogil:
    # How many line breaks a stretch holds. CRLF counts as one, and a paragraph separator as two.
    cdef isize place, count = 0
    for place in range(start, end):
        if kind_at(text, place) == NEWLINE:
            count += code_at(text, place) != 13 or code_at(text, place + 1) != 10
            count += code_at(text, place) == 0x2029
    return count
