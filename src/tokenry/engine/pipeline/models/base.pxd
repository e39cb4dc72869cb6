from tokenry.native.types cimport i32, isize, u32
from tokenry.engine.pipeline.steps.base cimport Step
from tokenry.engine.pipeline.workspace cimport Piece, Workspace, admits


cdef class Model(Step):
    cdef readonly i32 unk
    cdef readonly i32[256] byte_ids
    cdef int prepare(self, Workspace work) except -1 nogil
    cdef int encode(self, Workspace work, Piece* piece) except -1 nogil
    cdef bint can_fall_back(self, u32 c) noexcept nogil
    cdef int unknown(self, Workspace work, Piece* piece, isize start, isize end) except -1 nogil


cdef inline bint may_give(Model model, Workspace work, Piece* piece, i32 id) noexcept nogil:
    # Whether `id`, which is -1 for none, can stand for text in this call.
    return id >= 0 and (id == model.unk or admits(work, piece, id))
