from tokenry.native.buffer cimport Buffer
from tokenry.native.types cimport isize
from tokenry.engine.cuts.scanner cimport Scanner, Source



cdef class Documents:
    cdef list texts, jobs
    cdef Buffer sources
    cdef isize size


cdef str view(object text, bint byte_level, Source* source)
