from tokenry.native.buffer cimport Buffer
from tokenry.native.types cimport isize


cdef class Result:
    cdef readonly Buffer ids, ends
    cdef int extend(self, Buffer values, Buffer ends) except -1 nogil


cdef list listed(Buffer ids, isize start, isize end)
