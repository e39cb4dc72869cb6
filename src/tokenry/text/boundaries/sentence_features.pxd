from tokenry.native.types cimport isize, u64
from tokenry.text.boundaries.characters cimport Text
from tokenry.text.boundaries.classifier cimport Features
from tokenry.text.boundaries.lexicon cimport LexiconTable

# A place where a sentence may end.
cdef struct Gap:
    isize start  # of the sentence
    isize end  # of the text before the gap
    isize next  # the start of the text after it
    bint enclosed  # in brackets or quotes that close soon
    u64 language  # the first four bytes of its code

# Characters between spaces, seen as a word with punctuation before and after it.
cdef struct TokenSummary:
    u64 before, after  # the shape of that punctuation
    u64 word, shape, size  # the word's key, its shape, and its length up to 5

# A run of characters, without their accents.
cdef struct RunSummary:
    u64 key  # as in the lexicon
    u64 size
    u64 shape  # `summarize` describes it

ctypedef Gap* Gapp

cdef void describe(Features* features, LexiconTable lexicon, Text* text, Gap* gap) noexcept nogil
cdef void describe_word(Features* features, u64 word, int prior) noexcept nogil
