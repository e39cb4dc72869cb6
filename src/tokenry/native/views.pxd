from tokenry.native.buffer cimport Buffer
from tokenry.native.types cimport i64

ctypedef const i64[:] Places


cdef class TextViews:
    cdef Buffer items  # of String, which here need not lie in Buffers
    cdef list owners  # whatever keeps their memory alive
