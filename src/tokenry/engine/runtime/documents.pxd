from tokenry.engine.cuts.scanner cimport Scanner, Source
from tokenry.native.buffer cimport Buffer
from tokenry.native.types cimport isize


cdef class Documents:
    cdef object held  # keeps the texts' memory alive
    cdef list copies  # and that of the strings that were made for them
    cdef list jobs  # each is a range of `sources`
    cdef Buffer sources
    cdef isize size  # in units


cdef str view(object text, bint byte_level, Source* source)
