from tokenry.engine.pipeline.models.base cimport Model
from tokenry.native.string_table cimport StringTable
from tokenry.native.pair_table cimport PairTable
from tokenry.native.types cimport isize
from tokenry.engine.pipeline.workspace cimport Piece, Workspace

cdef struct Unknown:  # characters that wait to become one unknown symbol; `end` is 0 for none
    isize start
    isize end


cdef class BPE(Model):
    cdef PairTable pairs
    cdef StringTable whole_tokens  # the id of each piece that skips the merges, by its bytes
    cdef isize longest  # the bytes of the longest of those
    cdef bint merges_special  # a special token is a part or the result of a merge
    cdef bint fuse_unk
    cdef int merge_pieces(self, Workspace work) except -1 nogil
    cdef int add_symbols(self, Workspace work, Piece* piece) except -1 nogil
    cdef int add_unknown(self, Workspace work, Piece* piece, Unknown* run, isize at) except -1 nogil
    cdef int end_unknown(self, Workspace work, Unknown* run) except -1 nogil
