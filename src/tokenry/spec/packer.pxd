cimport cython

from tokenry.native.buffer cimport Buffer
from tokenry.native.merges cimport Merge
from tokenry.native.string_table cimport MOST_QUERIES, Entry, Query, StringTable
from tokenry.native.types cimport isize, u8, u32


@cython.final
cdef class Packer:
    cdef StringTable _tokens  # each token's value is its id
    cdef Buffer _sizes, _copy
    cdef bytearray _packed
    cdef isize _selected  # the number of its entry, or -1
    cdef isize _pending  # merges that wait for their halves to be looked up
    cdef Query[MOST_QUERIES] _halves
    cdef Merge[MOST_QUERIES] _merges
    cdef bint dropped
    cdef readonly bint repeats

    cdef bint select(self, const u8* text, isize size) except -1
    cdef bint has_size(self, isize size) noexcept
    cdef int propose(self, isize cut, u32 rank) except -1
    cdef bytearray flush(self)
    cdef bint _holds(self, isize number, const u8* text, isize size) noexcept
