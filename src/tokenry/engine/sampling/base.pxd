from tokenry.engine.buffer cimport Buffer
from tokenry.engine.models.base cimport Model
from tokenry.engine.native cimport mix, u64
from tokenry.engine.pipeline cimport Pipeline
from tokenry.engine.work cimport Piece, Work


cdef class Draw:
    cdef u64 state
    cdef double rate
    cdef bint retries
    cdef Buffer places, choices, passed


cdef class RandomModel(Model):
    cdef Pipeline pipeline
    cdef Work split(self, bytes text, options)
    cdef int draw(self, Work work, Piece* piece, Draw draw) except -1 nogil
    cdef list ids(self, Work work)


cdef inline double roll(Draw draw) noexcept nogil:
    # A number from 0 up to 1: a counter, scrambled.
    draw.state += 1
    cdef u64 value = mix(draw.state)
    value = mix(value ^ value >> 30)
    value = mix(value ^ value >> 27)
    return <double>((value ^ value >> 31) >> 11) / (1ULL << 53)
