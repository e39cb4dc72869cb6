from tokenry.native.buffer cimport Buffer
from tokenry.native.types cimport isize


cdef class Result:
    cdef readonly Buffer ids, ends
    cdef bint can_share(self, Buffer values) noexcept nogil
    cdef isize make_room(self, Buffer values, Buffer ends) except -1 nogil
    cdef void fill(self, isize place, Buffer values, Buffer ends) noexcept nogil
