from tokenry.native.buffer cimport Buffer
from tokenry.engine.pipeline.workspace cimport Piece, Workspace


cdef class Step:
    cdef readonly bint needs_origin
    cdef int run(self, Workspace work) except -1 nogil


cdef class Rewriter(Step):
    cdef bint touches(self, Workspace work) noexcept nogil
    cdef int rewrite(self, Workspace work, Piece* piece) except -1 nogil


cdef class Splitter(Step):
    cdef int split(self, Workspace work, Piece* piece) except -1 nogil


cdef Buffer code_points(str text)
