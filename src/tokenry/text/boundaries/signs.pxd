from tokenry.native.types cimport isize
from tokenry.text.boundaries.characters cimport Text
from tokenry.text.boundaries.gaps cimport Gap, State

cdef isize pass_trailers(Text* text, Gap* gap, State* state) noexcept nogil
cdef void skip_leaders(Text* text, Gap* gap) noexcept nogil
cdef bint is_borrowed_stop(Text* text, isize end) noexcept nogil
