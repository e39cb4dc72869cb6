from tokenry.text.boundaries.characters cimport Text
from tokenry.text.boundaries.lexicon cimport LexiconTable
from tokenry.text.boundaries.gaps cimport Gap

cdef bint may_end(Text* text, Gap* gap) noexcept nogil
cdef bint is_unlikely(Text* text, Gap* gap) noexcept nogil
cdef bint is_label(Text* text, Gap* gap) noexcept nogil
cdef bint is_marked_stop(Text* text, Gap* gap) noexcept nogil
cdef bint is_plain_stop(LexiconTable lexicon, Text* text, Gap* gap) noexcept nogil
cdef bint is_usual(Text* text, Gap* gap) noexcept nogil
