from tokenry.native.types cimport isize, u64
from tokenry.text.boundaries.characters cimport Text
from tokenry.text.boundaries.classifier cimport Features
from tokenry.text.boundaries.gaps cimport Gap
from tokenry.text.boundaries.lexicon cimport LexiconEntry, LexiconTable

# Characters between spaces, seen as a word with punctuation before and after it.
cdef struct TokenSummary:
    u64 before, after  # the shape of that punctuation
    u64 word, shape, size  # the word's key, its shape, and its length up to 5

# A run of characters, without their accents.
cdef struct RunSummary:
    u64 key  # as in the lexicon
    u64 size
    u64 shape  # `summarize` describes it

# The tokens around a gap, and what the lexicon says of them.
cdef struct Context:
    TokenSummary earlier, left, right
    LexiconEntry on_left, on_right
    bint alone  # the left token is the whole sentence so far
    u64 stop  # the punctuation before the gap
    u64 opening  # that after it, and the kind of the first letter

ctypedef Context* Contextp

cdef void read_context(Context* context, LexiconTable lexicon, Text* text, Gap* gap) noexcept nogil
cdef void describe(Features* features, Context* context, Text* text, Gap* gap) noexcept nogil
cdef void describe_further(Features* features, Context* context, Text* text, Gap* gap) noexcept nogil
cdef void describe_word(Features* features, u64 word, int prior) noexcept nogil
