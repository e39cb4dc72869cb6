from tokenry.engine.buffer cimport Buffer
from tokenry.engine.cache cimport Cache, Key
from tokenry.engine.models.texts cimport Texts
from tokenry.engine.native cimport isize, u8, u16
from tokenry.engine.work cimport Work

cdef struct Miss:
    Key key
    isize size  # 0 if the snippet is too long to keep
    isize place  # of a long snippet's bytes in `texts`


cdef class Misses:
    cdef Work work
    cdef Buffer waiting, texts
    cdef Buffer tainted  # the keys in the cache whose words hold only under the present options
    cdef u16[4096] recent  # by hash, where a snippet may be waiting already
    cdef isize add(self, Key key, const u8* text, isize size, bint peeks) except -1 nogil
    cdef int add_tokens(self, Cache cache, Texts texts, isize start, isize end) except -1 nogil
    cdef int store(self, Cache cache) except -1 nogil
    cdef void forget(self, Cache cache) noexcept
    cdef void clear(self) noexcept nogil
