from tokenry.native.types cimport isize
from tokenry.text.boundaries.characters cimport Text
from tokenry.text.boundaries.gaps cimport Gap, State

cdef enum:
    MOST_SPANS = 1024  # sentences that are found before the GIL is taken to output them

cdef struct Span:
    isize start, end

# One call, and the sentences that it has yet to output.
cdef struct SentenceScan:
    Text text
    Gap gap
    State state
    State at_start  # the state where the sentence started
    isize count
    Span spans[MOST_SPANS]

ctypedef SentenceScan* SentenceScanp
