from tokenry.native.types cimport isize
from tokenry.text.boundaries.characters cimport Text
from tokenry.text.boundaries.sentence_features cimport Gap

cdef enum:
    MOST_SPANS = 1024  # sentences that are found before the GIL is taken to output them

cdef struct Span:
    isize start, end

# What a paragraph has opened so far.
cdef struct State:
    isize brackets  # how many are open
    bint quoted  # a double quote is open
    bint listing  # it has had an item of a list

# One call, and the sentences that it has yet to output.
cdef struct SentenceScan:
    Text text
    Gap gap
    State state
    isize count
    Span spans[MOST_SPANS]
