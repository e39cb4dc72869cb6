from tokenry.engine.buffer cimport Buffer
from tokenry.engine.cache cimport Cache, Key, Slot
from tokenry.engine.misses cimport Misses
from tokenry.engine.native cimport isize, u32
from tokenry.engine.pipeline cimport Pipeline
from tokenry.engine.scanner cimport Scan, Scanner, Source
from tokenry.engine.work cimport Work

cdef enum:  # kinds of hole
    FOUND = 0
    MISS = 1
    OPENING = 2  # of a document
    CLOSING = 4

cdef enum:  # marks, added to NO_SHAPE, on a snippet that is to get the flag FIRST or LAST
    OPENS = 1
    CLOSES = 2

cdef struct Edge:
    u32 snippet
    u32 kind

cdef struct Hole:  # a place in the staged words that the quick look-up left open
    u32 place
    u32 source  # a place in `found`, or in `misses`; at first the snippet's index in its block
    u32 count  # of the words in `found`
    u32 kind

cdef struct Lookup:
    Key key
    Slot* home

ctypedef Edge* Edges
ctypedef Hole* Holes
ctypedef Lookup* Lookups


cdef class Worker:
    cdef Pipeline pipeline
    cdef Scanner scanner
    cdef Cache cache
    cdef Work work
    cdef Misses misses
    cdef bytes gate  # the one in `work`
    cdef Buffer text, edges, staged, holes, found, output, ends, before, after
    cdef Scan scan
    cdef isize load  # characters and edges in the block
    cdef bint follows_opening  # the next block's first snippet starts a document
    cdef u32[2064] cuts
    cdef u32[2064] shapes  # of each snippet's key, by its offset in the cache's table of them
    cdef Lookup[2064] lookups
    cdef int encode(self, Source* sources, isize count) except -1 nogil
    cdef int read(self, Source* source) except -1 nogil
    cdef int look_up(self) except -1 nogil
    cdef int settle(self, Hole* holes, isize count) except -1 nogil
    cdef int flush(self) except -1 nogil
    cdef bint is_bloated(self) noexcept
