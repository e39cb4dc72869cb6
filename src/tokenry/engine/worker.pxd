from tokenry.engine.buffer cimport Buffer
from tokenry.engine.cache cimport Cache, Key
from tokenry.engine.native cimport isize, u8, u32
from tokenry.engine.pipeline cimport Pipeline
from tokenry.engine.scanner cimport Scanner, Source
from tokenry.engine.work cimport Work

cdef enum:  # what fills a hole, besides words that the cache had
    MISS = 0xFFFFFFFF
    END = 0xFFFFFFFE  # of a document

cdef struct Hole:  # a place in the staged words that the quick look-up left open
    u32 place
    u32 source  # MISS, END or a place in `found`; at first the snippet's index in its block
    u32 count

cdef struct Miss:
    Key key
    isize size  # 0 if the snippet is too long to keep

ctypedef Hole* Holes


cdef class Worker:
    cdef Pipeline pipeline
    cdef Scanner scanner
    cdef Cache cache
    cdef Work work
    cdef Buffer text, staged, holes, found, misses, missed, output, ends, before, after
    cdef u32[2050] cuts
    cdef Key[2050] keys
    cdef int encode(self, Source* sources, isize count) except -1 nogil
    cdef int read(self, Source* source) except -1 nogil
    cdef int look_up(self, isize count, bint first) except -1 nogil
    cdef int settle(self, Hole* holes, isize count, bint first) except -1 nogil
    cdef int flush(self) except -1 nogil
    cdef int remember(self) except -1 nogil
    cdef bint is_bloated(self) noexcept
