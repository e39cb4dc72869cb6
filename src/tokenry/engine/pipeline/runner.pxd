from tokenry.native.buffer cimport Buffer
from tokenry.engine.pipeline.workspace cimport Workspace


cdef class Pipeline:
    cdef readonly tuple steps
    cdef Buffer pointers
    cdef bint needs_origin
    cdef int run(self, Workspace work) except -1 nogil
