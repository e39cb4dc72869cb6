from tokenry.native.types cimport isize
from tokenry.text.boundaries.characters cimport Text
from tokenry.text.boundaries.sentence_features cimport Gap

cdef enum:
    MOST_SPANS = 1024

cdef struct Span:
    isize start, end

# What a paragraph has opened so far.
cdef struct State:
    isize brackets
    bint quoted, listing

# One call, and the sentences that it has yet to output.
cdef struct Scan:
    Text text
    Gap gap
    State state
    isize count
    Span spans[MOST_SPANS]
