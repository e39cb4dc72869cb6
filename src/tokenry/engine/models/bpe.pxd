from tokenry.engine.models.base cimport Model
from tokenry.engine.models.lexicon cimport Lexicon
from tokenry.engine.models.pairs cimport Pairs
from tokenry.engine.native cimport isize
from tokenry.engine.work cimport Piece, Work

cdef struct Unknown:  # characters that wait to become one unknown symbol
    isize start
    isize end


cdef class BPE(Model):
    cdef Pairs pairs
    cdef Lexicon lexicon
    cdef bint guarded, fuse_unk
    cdef int spell(self, Work work, Piece* piece) except -1 nogil
    cdef int add_unknown(self, Work work, Piece* piece, Unknown* run, isize at) except -1 nogil
    cdef int end_unknown(self, Work work, Unknown* run) except -1 nogil
