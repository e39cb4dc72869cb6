from tokenry.native.merging cimport Merger
from tokenry.native.buffer cimport Buffer
from tokenry.engine.pipeline.models.base cimport Model
from tokenry.native.hashing cimport mix
from tokenry.native.types cimport u64
from tokenry.engine.pipeline.runner cimport Pipeline
from tokenry.engine.pipeline.workspace cimport Piece, Workspace


cdef class Draw:
    cdef u64 state
    cdef double rate
    cdef bint retries
    cdef Buffer places, choices, passed  # scratch space
    cdef Merger merger


cdef class RandomModel(Model):
    cdef Pipeline pipeline
    cdef Workspace split(self, bytes text, options)
    cdef int draw(self, Workspace work, Piece* piece, Draw draw) except -1 nogil
    cdef list ids(self, Workspace work)


cdef inline double roll(Draw draw) noexcept nogil:
    # A number from 0 up to 1: a counter, scrambled as in SplitMix64. A double holds 53 bits.
    draw.state += 1
    cdef u64 value = mix(draw.state)
    value = mix(value ^ value >> 30)
    value = mix(value ^ value >> 27)
    return <double>((value ^ value >> 31) >> 11) / (1ULL << 53)
