from tokenry.native.buffer cimport Buffer
from tokenry.native.types cimport i32, isize, u8, u32, u64
from tokenry.text.boundaries.lexicon cimport LexiconTable

cdef enum:
    MOST_LETTERS = 1 << 16  # in one lattice, so that its words can be numbered in 24 bits

cdef struct LatticeWord:
    i32 entry  # in the lexicon; -1 for an unknown letter
    u32 start
    u8 length
    u8 cost
    u8 tag

# A path through the lattice, and its word at some place, packed so that `min` finds the cheapest.
# From the top, it has the path's cost (32 bits), how far before the place the word starts (8), and
# the word's index in the list of words (24).
ctypedef u64 Path

# A letter, and the cheapest paths that touch the place before it.
cdef struct Letter:
    isize place  # in the text
    u32 code
    u32 kind
    Path left, right  # from the start to this place, and from here to the end
    Path across  # from start to end with no cut here; if none exists, its word is number 0

ctypedef LatticeWord* LatticeWordp
ctypedef Letter* Letterp

cdef int find_paths(LexiconTable lexicon, Letter* letters, isize count, Buffer words) except -1


cdef inline isize cost_of(Path path) noexcept:
    return path >> 32


cdef inline u8 offset_of(Path path) noexcept:
    return path >> 24 & 0xFF


cdef inline isize index_of(Path path) noexcept:
    return path & 0xFFFFFF


cdef inline Path path_of(u64 cost, u64 offset, u64 index) noexcept:
    return cost << 32 | offset << 24 | index
