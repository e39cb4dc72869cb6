from tokenry.engine.buffer cimport Buffer
from tokenry.engine.native cimport isize, u8, u32, u64

cdef enum:
    HEAD = 16  # bytes of a text that its entry holds, and that must be readable at any text
    AHEAD = 128  # items whose slots and entries are fetched together

cdef struct Entry:
    u64[2] head
    u64 count
    u32 start  # in `text`
    u32 size

cdef struct Item:  # a text on its way into the table
    const u8* text
    isize size
    u64 count
    u64[2] head
    u64 hash

ctypedef Entry* Entries
ctypedef Item* Items


cdef class Tally:
    cdef Buffer entries, text, slots
    cdef int bits
    cdef isize insert(self, const u8* text, isize size, u64 count) except -1 nogil
    cdef int insert_all(self, Item* items, isize count) except -1 nogil
    cdef int index(self, isize capacity) except -1 nogil


cdef inline u8* text_of(Tally tally, Entry* entry) noexcept nogil:
    return <u8*>tally.text.data + entry.start
