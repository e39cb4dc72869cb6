from tokenry.engine.buffer cimport Buffer
from tokenry.engine.cache cimport Cache, Key, Slot
from tokenry.engine.native cimport isize, u8, u16, u32
from tokenry.engine.pipeline cimport Pipeline
from tokenry.engine.scanner cimport Scan, Scanner, Source
from tokenry.engine.work cimport Work

cdef enum:  # the count of a hole that the cache did not fill
    OPENING = 0x7FFFFFFD  # of a document
    CLOSING = 0x7FFFFFFE
    MISS = 0x7FFFFFFF

cdef struct Edge:
    u32 snippet
    u32 kind

cdef struct Hole:  # a place in the staged words that the quick look-up left open
    u32 place
    u32 source  # a place in `found`, or in `misses`; at first the snippet's index in its block
    u32 count

cdef struct Lookup:
    Key key
    Slot* home

cdef struct Miss:
    Key key
    isize size  # 0 if the snippet is too long to keep
    isize place  # of a long snippet's bytes in `missed`

ctypedef Edge* Edges
ctypedef Hole* Holes
ctypedef Lookup* Lookups


cdef class Worker:
    cdef Pipeline pipeline
    cdef Scanner scanner
    cdef Cache cache
    cdef Work work
    cdef Buffer text, edges, staged, holes, found, misses, missed, output, ends, before, after
    cdef u16[4096] recent  # by hash, where in `misses` a snippet may be waiting already
    cdef Scan scan
    cdef isize load  # characters and edges in the block
    cdef bint follows_opening  # the next block's first snippet starts a document
    cdef u32[2064] cuts
    cdef Lookup[2064] lookups
    cdef int encode(self, Source* sources, isize count) except -1 nogil
    cdef int read(self, Source* source) except -1 nogil
    cdef int look_up(self) except -1 nogil
    cdef int settle(self, Hole* holes, isize count) except -1 nogil
    cdef isize miss(self, Key key, const u8* text, isize size) except -1 nogil
    cdef int flush(self) except -1 nogil
    cdef int remember(self) except -1 nogil
    cdef bint is_bloated(self) noexcept
