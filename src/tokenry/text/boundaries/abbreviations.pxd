from tokenry.native.trie cimport Trie
from tokenry.native.types cimport isize, u8, u32, u64
from tokenry.text.boundaries.characters cimport Text
from tokenry.text.boundaries.gaps cimport Gap
from tokenry.text.boundaries.lexicon cimport LexiconTable
from tokenry.text.boundaries.sentence_features cimport Context

# The kinds of abbreviation, which are the tags in a model's lexicon.
cpdef enum Tag:
    NONE
    CLOSING  # may end a sentence: `etc.`
    LEADING  # a name or a phrase follows: `e.g.`
    NUMBERING  # a number follows, and it may be an ordinary word: `no.`
    TITLE  # as LEADING, but only with a capital: `Sen.`

cdef u8 tag_before(LexiconTable lexicon, Text* text, isize stop, u64 language) noexcept nogil
cdef int prior_of(Context* context, Text* text, Gap* gap) noexcept nogil
cdef bint has_vowel(Text* text, isize end) noexcept nogil
cdef bint is_listed(Trie abbreviations, Text* text, isize end) noexcept nogil
