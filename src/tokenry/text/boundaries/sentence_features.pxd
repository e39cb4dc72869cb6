from tokenry.native.types cimport isize, u64
from tokenry.text.boundaries.characters cimport Text
from tokenry.text.boundaries.classifier cimport Features
from tokenry.text.boundaries.lexicon cimport Lexicon

# A place where a sentence may end.
cdef struct Gap:
    isize start  # of the sentence
    isize end  # of the text before the gap
    isize next  # the start of the text after it
    bint enclosed  # in brackets or quotes that close soon
    u64 language

# Characters between spaces, seen as a word with punctuation before and after it.
cdef struct Token:
    u64 before, word, after, shape, size

# Some characters, without their accents.
cdef struct Run:
    u64 key  # as in the lexicon
    u64 size
    u64 shape  # a byte for each of the first runs of like ones, the first lowest: `Ph.D` is `Xx.X`

ctypedef Gap* Gapp

cdef void describe(Features* features, Lexicon lexicon, Text* text, Gap* gap) noexcept nogil
cdef void describe_word(Features* features, u64 word, int prior) noexcept nogil
