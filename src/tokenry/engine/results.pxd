from tokenry.engine.buffer cimport Buffer
from tokenry.engine.native cimport isize


cdef class Result:
    cdef readonly Buffer ids, ends
    cdef int extend(self, Buffer words, Buffer ends) except -1 nogil


cdef list listed(Buffer ids, isize start, isize end)
