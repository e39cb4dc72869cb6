from cpython.object cimport PyObject

from tokenry.engine.buffer cimport Buffer
from tokenry.engine.native cimport isize, u8, u16, u32, u64
from tokenry.engine.steps.matcher cimport Matcher

cdef enum:
    MAX_RULES = 255
    KEY_LENGTH = 16
    SLOT_TOKENS = 3

cdef struct Entry:  # a rule, as the first rows of its automata; 0 where it has none
    u32 previous
    u32 match
    u32 next
    bint uncut
    bint dropped

cdef union Key:
    u16 chars[KEY_LENGTH]
    u64 words[4]

cdef struct Slot:  # a snippet and its tokens, in one cache line
    Key key
    PyObject* strings[SLOT_TOKENS]
    u8 ends[SLOT_TOKENS]
    u8 rules[SLOT_TOKENS]
    u8 count
    u8 length

cdef struct Scan:  # the state of one call
    void* data
    int kind
    isize length
    const u8* marks
    isize reach  # how far the latest automaton read
    isize rule  # that of the latest token
    bint tainted  # the snippet's tokens depend on what follows it
    isize barred[MAX_RULES]  # where each rule may next be tried

ctypedef PyObject* Borrowed
ctypedef Entry* Entries
ctypedef Slot* Slots
ctypedef Scan* Scans


cdef class Lexer:
    cdef Matcher matcher
    cdef Buffer memory
    cdef Slot* slots
    cdef list strings, kinds
    cdef Entry rules[MAX_RULES]
    cdef u8 candidates[256][MAX_RULES + 1]
    cdef u32 space
