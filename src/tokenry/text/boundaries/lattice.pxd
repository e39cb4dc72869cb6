from tokenry.native.buffer cimport Buffer
from tokenry.native.types cimport i32, isize, u8, u32, u64
from tokenry.text.boundaries.lexicon cimport Lexicon

cdef enum:
    MOST_LETTERS = 1 << 16  # in one lattice, so that its words can be numbered in 24 bits

cdef struct Word:
    i32 entry  # in the lexicon; -1 for an unknown letter
    u32 start
    u8 length
    u8 cost
    u8 tag

# A way through the words, as one number, so that `min` chooses without a branch. From the top it
# has a cost (32 bits), how far before the place its word starts (8), and that word's index (24).
ctypedef u64 Way

# A letter, and the cheapest ways that touch the place before it.
cdef struct Letter:
    isize place
    u32 code
    u32 kind
    Way left, right  # from the start, and to the end
    Way across  # the whole way, with no cut here; its word is the first, of no length, if none

ctypedef Word* Wordp
ctypedef Letter* Letterp

cdef int weigh(Lexicon lexicon, Letter* letters, isize count, Buffer words) except -1


cdef inline isize cost_of(Way way) noexcept:
    return way >> 32


cdef inline u8 offset_of(Way way) noexcept:
    return way >> 24 & 0xFF


cdef inline isize index_of(Way way) noexcept:
    return way & 0xFFFFFF


cdef inline Way way_of(u64 cost, u64 offset, u64 index) noexcept:
    return cost << 32 | offset << 24 | index
