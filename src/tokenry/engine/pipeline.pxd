from tokenry.engine.buffer cimport Buffer
from tokenry.engine.work cimport Work


cdef class Pipeline:
    cdef tuple steps
    cdef Buffer pointers
    cdef bint needs_origin
    cdef int run(self, Work work) except -1 nogil
