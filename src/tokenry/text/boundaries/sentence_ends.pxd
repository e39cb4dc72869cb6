from tokenry.engine.native cimport isize

cdef struct Span:
    isize start, end

# What a paragraph has opened so far.
cdef struct State:
    isize brackets
    bint quoted, listing
