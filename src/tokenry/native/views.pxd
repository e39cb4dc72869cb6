from tokenry.native.buffer cimport Buffer


cdef class TextViews:
    cdef Buffer items  # of String, which here need not lie in Buffers
    cdef list owners  # whatever keeps their memory alive
