from tokenry.native.buffer cimport Buffer
from tokenry.engine.runtime.cache cimport Cache, Key, Slot
from tokenry.engine.runtime.misses cimport Misses
from tokenry.native.types cimport isize, u32
from tokenry.engine.pipeline.runner cimport Pipeline
from tokenry.engine.cuts.scanner cimport Scan, Scanner, Source
from tokenry.engine.pipeline.workspace cimport Workspace

cdef enum:
    BLOCK = 2048  # the characters and document edges that are scanned before they are looked up
    MOST_CUTS = BLOCK + 16  # a document's end adds three, and the scanner writes eight too many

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

cdef struct Hole:  # a place in the staged values that the quick look-up left open
    u32 place
    u32 source  # a place in `found`, or in `misses`; at first the snippet's index in its block
    u32 count  # of the values in `found`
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
    cdef Workspace work
    cdef Misses misses
    cdef bytes permissions  # the one in `work`
    cdef Buffer text, edges, staged, holes, found, output, ends, before, after
    cdef Scan scan
    cdef isize load  # characters and edges in the block
    cdef bint follows_opening  # the next block's first snippet starts a document
    cdef u32[MOST_CUTS] cuts
    cdef u32[MOST_CUTS] shapes  # of each snippet's key, by its offset in the cache's table of them
    cdef Lookup[MOST_CUTS] lookups
    cdef int encode(self, Source* sources, isize count) except -1 nogil
    cdef int read(self, Source* source) except -1 nogil
    cdef int look_up(self) except -1 nogil
    cdef int settle(self, Hole* holes, isize count) except -1 nogil
    cdef int flush(self) except -1 nogil
    cdef bint is_oversized(self) noexcept
