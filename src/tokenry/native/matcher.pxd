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
    cdef object backtracker
    cdef Buffer classes, table  # as in the Automaton; None for a Backtracker
    cdef isize width, states
    cdef Match* find(self, Search search, u32* chars, isize start, isize end, bint blank) except NULL nogil
    cdef int backtrack(self, Search search, u32* chars, isize start, isize end) except -1 with gil


cdef inline bint matches_whole(Matcher matcher, const u32* chars, isize start, isize end) noexcept nogil:
    # Whether the first match is all of a short text. The dead state leads to itself, so the loop
    # needs no test, and the processor can run the loops of several texts at once.
    cdef const u32* table = <u32*>matcher.table.data
    cdef const u8* classes = <u8*>matcher.classes.data
    cdef size_t row = matcher.width
    cdef isize at
    for at in range(start, end):
        row = table[row + classes[chars[at]]] >> 1
    return table[row + matcher.width - 1] & 1


cdef inline bint may_match(Matcher matcher, const u32* chars, isize start, isize end) noexcept nogil:
    # False if no match can start at any of the characters, or at their end.
    cdef const u32* opening = <u32*>matcher.table.data + matcher.width
    cdef const u8* classes = <u8*>matcher.classes.data
    cdef u32 union = opening[matcher.width - 1]
    cdef isize at
    for at in range(start, end):
        union |= opening[classes[chars[at]]]
    return union != 0
