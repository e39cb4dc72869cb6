from tokenry.engine.buffer cimport Buffer
from tokenry.engine.native cimport hash_bytes, isize, load_part, mix, same_bytes, u8, u16, u32, u64
from tokenry.engine.slab cimport Slab

cdef struct Entry:
    u16 tag  # from the hash
    u16 filter  # a bit for each word whose home this is, which spares most failing probes
    u32 place  # of the record, in words; 0 in a free slot

cdef struct Word:  # a record; its characters follow
    u32 id
    u32 length
    bint special


cdef class Lexicon:
    cdef Slab memory
    cdef Buffer records
    cdef Entry* entries
    cdef int shift
    cdef u32 mask
    cdef isize longest


cdef inline u64 hash_word(const u32* chars, isize length) noexcept nogil:
    # Most words take no turn of the loop, whose end would be mispredicted.
    cdef const u8* data = <u8*>chars
    cdef isize at, last = max(4 * length - 8, 0)
    cdef u64 value = length
    for at in range(0, 48, 8):
        value = mix(value >> 32 ^ value ^ load_part(data + min(at, last), min(4 * length, 8)))
    return value if length <= 12 else value + hash_bytes(data + 48, 4 * length - 48)


cdef inline u16 tag_of(u64 hash) noexcept nogil:
    return hash >> 20


cdef inline u32 filter_of(u64 hash) noexcept nogil:
    return 1 << (hash >> 36 & 15)


cdef inline Entry* home(Lexicon lexicon, u64 hash) noexcept nogil:
    return lexicon.entries + (hash >> lexicon.shift)


cdef inline void* likely_word(Lexicon lexicon, u64 hash) noexcept nogil:
    # The record that the first two entries point to, if their tag is right.
    cdef Entry* first = home(lexicon, hash)
    cdef Entry* second = lexicon.entries + (first + 1 - lexicon.entries & lexicon.mask)
    cdef u32 place = first.place & -<u32>(first.tag == tag_of(hash))
    place |= second.place & -<u32>(second.tag == tag_of(hash))
    return <u32*>lexicon.records.data + place


cdef inline Word* find_word(Lexicon lexicon, const u32* chars, isize length, u64 hash) noexcept nogil:
    cdef u32 slot = hash >> lexicon.shift
    cdef Word* word
    if not lexicon.entries[slot].filter & filter_of(hash):
        return NULL
    while lexicon.entries[slot].place:
        if lexicon.entries[slot].tag == tag_of(hash):
            word = <Word*>(<u32*>lexicon.records.data + lexicon.entries[slot].place)
            if word.length == length and same_bytes(<u8*>(word + 1), <u8*>chars, 4 * length):
                return word
        slot = (slot + 1) & lexicon.mask
    return NULL
