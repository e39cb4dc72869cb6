from tokenry.engine.buffer cimport Buffer
from tokenry.engine.native cimport hash_bytes, i32, isize, same_bytes, u8, u32, u64

cdef struct Entry:
    u32 tag  # the low half of the hash
    u32 place  # of the record, in words; 0 in a free slot

cdef struct Word:  # a record; its characters follow
    u32 id
    u32 length
    bint special


cdef class Lexicon:
    cdef Buffer memory, records
    cdef Entry* entries
    cdef int shift
    cdef u32 mask
    cdef isize longest


cdef inline u64 hash_word(const u32* chars, isize length) noexcept nogil:
    return hash_bytes(<u8*>chars, 4 * length)


cdef inline Entry* home(Lexicon lexicon, u64 hash) noexcept nogil:
    return lexicon.entries + (hash >> lexicon.shift)


cdef inline void* likely_word(Lexicon lexicon, u64 hash) noexcept nogil:
    # The record that the first two entries point to, if their tag is right.
    cdef Entry* entry = home(lexicon, hash)
    cdef u32 place = entry[0].place & -<u32>(entry[0].tag == <u32>hash)
    place |= entry[1].place & -<u32>(entry[1].tag == <u32>hash)
    return <u32*>lexicon.records.data + place


cdef inline Word* find_word(Lexicon lexicon, const u32* chars, isize length, u64 hash) noexcept nogil:
    cdef u32 slot = hash >> lexicon.shift
    cdef Word* word
    while lexicon.entries[slot].place:
        if lexicon.entries[slot].tag == <u32>hash:
            word = <Word*>(<u32*>lexicon.records.data + lexicon.entries[slot].place)
            if word.length == length and same_bytes(<u8*>(word + 1), <u8*>chars, 4 * length):
                return word
        slot = (slot + 1) & lexicon.mask
    return NULL
