from tokenry.engine.buffer cimport Buffer
from tokenry.engine.work cimport Piece, Work


cdef class Step:
    cdef readonly bint needs_origin
    cdef int run(self, Work work) except -1 nogil


cdef class Rewriter(Step):
    cdef bint touches(self, Work work) noexcept nogil
    cdef int rewrite(self, Work work, Piece* piece) except -1 nogil


cdef class Splitter(Step):
    cdef int split(self, Work work, Piece* piece) except -1 nogil


cdef Buffer code_points(str text)
