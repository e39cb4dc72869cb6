from tokenry.engine.buffer cimport Buffer
from tokenry.engine.native cimport i32, isize, u8


cdef class Result:
    cdef readonly Buffer ids, ends
    cdef int extend(self, Buffer words, Buffer ends) except -1 nogil
