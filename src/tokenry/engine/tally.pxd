from tokenry.engine.buffer cimport Buffer
from tokenry.engine.native cimport isize, u8, u32, u64

cdef struct Entry:
    u64 head  # the first eight bytes, which spare most look-ups a visit to the text
    u64 count
    u64 start  # in `text`
    u32 size
    bint opens  # a snippet that starts its document is kept apart

ctypedef Entry* Entries


cdef class Tally:
    cdef Buffer entries, text, slots
    cdef int bits
    cdef isize insert(self, const u8* text, isize size, u64 count, bint opens) except -1 nogil
    cdef int insert_all(self, const u8* text, const u32* cuts, isize count) except -1 nogil
    cdef int index(self, isize capacity) except -1 nogil
