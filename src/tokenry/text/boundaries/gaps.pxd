from tokenry.native.types cimport isize, u32, u64
from tokenry.text.boundaries.characters cimport Text

# The kinds of sign between a stop and the next word. A set of them is their sum.
cdef enum Sign:
    QUOTE_SIGN = 1  # a quote or bracket that a space sets off
    FOOTNOTE = 2
    EMOJI = 4
    DASH = 8  # or a bullet
    LABEL = 16  # such as `(2)`

# A place where a sentence may end.
cdef struct Gap:
    isize start  # of the sentence
    isize end  # of the text before the gap
    isize next  # the start of the text after it
    bint enclosed  # in brackets or quotes that close soon
    u32 trailers, leaders  # the signs that it has been widened by, on its left and on its right
    u64 language  # the first four bytes of its code

# What a paragraph has opened so far.
cdef struct State:
    isize brackets  # how many are open
    bint quoted  # it has had an odd number of double quotes
    bint quoting  # the last of them looked like an opening one
    bint listing  # it has had an item of a list
    bint is_new  # nothing of it has been read

ctypedef Gap* Gapp
ctypedef State* Statep

cdef isize next_gap(Text* text, isize place, State* state, bint kana_stops) noexcept nogil
cdef bint is_double_quote(u32 code) noexcept nogil
cdef bint opens_quote(Text* text, isize place, State* state) noexcept nogil
cdef bint only_quotes_follow(Text* text, isize place) noexcept nogil
cdef bint is_enclosed(Text* text, isize start, State* state) noexcept nogil
