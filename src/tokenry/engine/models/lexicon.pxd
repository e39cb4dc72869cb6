from libc.string cimport memcmp

from tokenry.engine.buffer cimport Buffer
from tokenry.engine.native cimport i32, isize, u8, u32, u64

cdef struct Entry:
    u32 tag  # the low half of the hash
    u32 place  # of the record, in words; 0 in a free slot

cdef struct Word:  # a record; its bytes follow
    i32 id
    u32 size


cdef class Lexicon:
    cdef Buffer memory, records
    cdef Entry* entries
    cdef int shift
    cdef u32 mask
    cdef isize longest
    cdef int add(self, const u8* text, isize size, i32 id) except -1 nogil


cdef inline Entry* home(Lexicon lexicon, u64 hash) noexcept nogil:
    return lexicon.entries + (hash >> lexicon.shift)


cdef inline Word* find_word(Lexicon lexicon, const u8* text, isize size, u64 hash) noexcept nogil:
    cdef u32 slot = hash >> lexicon.shift
    cdef Word* word
    while lexicon.entries[slot].place:
        if lexicon.entries[slot].tag == <u32>hash:
            word = <Word*>(<u32*>lexicon.records.data + lexicon.entries[slot].place)
            if word.size == size and memcmp(word + 1, text, size) == 0:
                return word
        slot = (slot + 1) & lexicon.mask
    return NULL
