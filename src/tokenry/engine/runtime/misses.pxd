from tokenry.native.buffer cimport Buffer
from tokenry.engine.runtime.cache cimport Cache, Key
from tokenry.native.strings cimport Strings
from tokenry.native.types cimport isize, u8, u16
from tokenry.engine.pipeline.workspace cimport Workspace

cdef enum:
    RECENT_BITS = 12
    RECENT = 1 << RECENT_BITS

cdef struct Miss:
    Key key
    isize size  # 0 if the snippet is too long to keep
    isize place  # of a long snippet's bytes in `texts`


cdef class Misses:
    cdef Workspace work
    cdef Buffer waiting, texts
    cdef Buffer conditional  # the keys in the cache whose values hold only under the present options
    cdef u16[RECENT] recent  # by hash, where a snippet may be waiting already
    cdef isize add(self, Key key, const u8* text, isize size, bint blank_follows) except -1 nogil
    cdef int add_tokens(self, Cache cache, Strings texts, isize start, isize end) except -1 nogil
    cdef int store(self, Cache cache) except -1 nogil
    cdef void forget(self, Cache cache) noexcept
    cdef void clear(self) noexcept nogil
