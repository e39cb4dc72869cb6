from tokenry.native.types cimport isize, u8, u32
from tokenry.patterns.matcher cimport Matcher

cdef enum:
    MAX_RULES = 255
    WINDOW = 128

cdef struct Entry:  # a rule, as the first rows of its automata; 0 where it has none
    u32 previous
    u32 match
    u32 next
    bint uncut
    bint dropped

cdef struct Scan:  # the state of one call
    void* data
    int kind
    isize length
    const u8* marks
    isize reach  # how far the latest automaton read
    isize rule  # that of the latest token
    bint tainted  # an automaton read past white space, or a rule was barred
    # The columns of a stretch that holds no white space and no cut, since many rules read it.
    isize window_start
    isize window_end
    u8 window[WINDOW]
    isize barred[MAX_RULES]  # where each rule may next be tried

ctypedef Entry* Entries
ctypedef Scan* Scans


cdef class Lexer:
    cdef Matcher matcher
    cdef list kinds
    cdef Entry rules[MAX_RULES]
    cdef u8 candidates[256][MAX_RULES + 1]
    cdef u32 space
    cdef isize token(self, Scan* scan, isize start) noexcept
