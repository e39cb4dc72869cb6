from tokenry.native.types cimport u32
from tokenry.native.slab cimport Slab

cdef enum:
    ROW = 284  # of byte_pairs: with a power of two, the rows would compete in the processor's cache
    NO_BYTE = 0xFF  # the neighbour at the edge of a piece: any byte is safe, and this one is rare

cdef struct SureToken:  # a token that may be had at once. Where there is none, the last_rank is all ones.
    u32 id
    u32 last_rank

cdef struct BytePair:  # what can happen between two neighbouring bytes
    SureToken pair  # if they are ASCII
    u32 head  # the least rank that joins the head of the right one's character to the left
    u32 tail  # the least rank that joins the tail of the left one's character to the right

ctypedef SureToken* SureTokens
ctypedef BytePair* BytePairs


cdef class SureMerges:
    cdef Slab memory
    cdef SureToken* letters  # by character, up to U+FFFF
    cdef BytePair* byte_pairs  # at `left * ROW + right`
