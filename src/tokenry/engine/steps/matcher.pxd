from tokenry.engine.buffer cimport Buffer
from tokenry.engine.native cimport isize, u8, u32
from tokenry.engine.work cimport Work

cdef struct Match:
    u32 start
    u32 end

ctypedef Match* Matches


cdef class Matcher:
    cdef readonly object pattern
    cdef Buffer memory
    cdef const u8* classes
    cdef u32* table
    cdef isize width, states
    cdef Match* find(self, Work work, isize start, isize end) except NULL nogil
    cdef Match* find_before(self, Work work, isize start, isize end, bint blank) except NULL nogil
    cdef int backtrack(self, Work work, isize start, isize end) except -1 with gil
