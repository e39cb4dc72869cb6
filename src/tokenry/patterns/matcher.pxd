from tokenry.native.buffer cimport Buffer
from tokenry.native.types cimport isize, u8, u32

cdef struct Match:
    u32 start
    u32 end

ctypedef Match* Matches


cdef class Search:
    cdef Buffer matches
    cdef Buffer visits  # a bit for each checkpoint and state, from the position `visits_start` on
    cdef isize visits_start


cdef class Matcher:
    cdef readonly object pattern
    cdef Buffer memory
    cdef const u8* classes
    cdef u32* table
    cdef isize width, states
    cdef Match* find(self, Search search, u32* chars, isize start, isize end, bint blank) except NULL nogil
    cdef int backtrack(self, Search search, u32* chars, isize start, isize end) except -1 with gil
