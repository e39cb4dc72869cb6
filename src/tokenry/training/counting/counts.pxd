from tokenry.native.string_table cimport Query, StringTable
from tokenry.native.types cimport isize


cdef class PieceCounts(StringTable):
    cdef int count_all(self, Query* queries, isize count) except -1 nogil
