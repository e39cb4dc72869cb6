from tokenry.engine.buffer cimport Buffer
from tokenry.engine.native cimport i32, isize, u8, u32
from tokenry.text.boundaries.lexicon cimport Lexicon

cdef struct Word:
    i32 entry  # in the lexicon; -1 for an unknown letter
    u8 length
    u8 cost
    u8 tag
    u8 offset  # in a word that spans a place, the letters before that place

# A letter, and what is known of the place before it.
cdef struct Letter:
    isize place
    u32 code
    u32 kind
    isize first  # where the words that start here begin, in the list of all words
    isize behind, ahead  # the costs of the cheapest ways from the start, and to the end
    isize joined  # the cost of the cheapest whole way that has no cut here
    Word left, right, across  # the words on those three ways

ctypedef Letter* Letterp

cdef int weigh(Lexicon lexicon, Letter* letters, isize count, Buffer words) except -1 nogil
