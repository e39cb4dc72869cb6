from tokenry.native.buffer cimport Buffer
from tokenry.native.hashing cimport mix
from tokenry.native.types cimport i32, u8, u16, u32, u64
from tokenry.native.trie cimport Trie

cdef struct Entry:  # a word, or the start of one; all zeros in a free slot
    u64 key
    i32 number  # the word's line, from 1
    u8 cost
    u8 tag
    u16 next  # bit `c % 16` is set if a longer word goes on with c

ctypedef Entry* Entryp


cdef class Lexicon:
    cdef Buffer memory, readings
    cdef Entry* entries
    cdef u64 size
    cdef Trie endings


cdef inline u32 reading(Lexicon lexicon, u32 code) noexcept nogil:
    return (<u32*>lexicon.readings.data)[code] if code < 0x10000 else code


cdef inline u64 longer(u64 key, u32 code) noexcept nogil:
    # The key of a word, from that of the word without its last letter. The empty word's is 0.
    return key * 1_000_003 + code


cdef inline Entry* home(Lexicon lexicon, u64 key) noexcept nogil:
    return lexicon.entries + ((mix(key) >> 32) * lexicon.size >> 32)


cdef inline Entry* look_up(Lexicon lexicon, u64 key) noexcept nogil:
    # The slot that has, or would have, this key.
    cdef Entry* entry = home(lexicon, key)
    while entry.key and entry.key != key:
        entry = entry + 1 if entry + 1 < lexicon.entries + lexicon.size else lexicon.entries
    return entry
