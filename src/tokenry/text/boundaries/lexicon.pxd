from tokenry.native.buffer cimport Buffer
from tokenry.native.hashing cimport mix
from tokenry.native.types cimport i32, u8, u16, u32, u64
from tokenry.native.trie cimport Trie

cdef struct LexiconEntry:  # a word, or a prefix of one; all zeros in a free slot
    u64 key
    i32 number  # the word's line in the lexicon, from 1; 0 for a prefix that is no word
    u8 cost
    u8 tag
    u16 next  # bit `c % 16` is set if a longer word goes on with c

ctypedef LexiconEntry* LexiconEntryp


cdef class LexiconTable:
    cdef Buffer memory, usual_forms
    cdef LexiconEntry* entries
    cdef u64 size
    cdef Trie abbreviations  # each spelled backwards


cdef inline u32 usual_form(LexiconTable lexicon, u32 code) noexcept nogil:
    # The character that the lexicon writes for this one, such as the simplified for a traditional.
    return (<u32*>lexicon.usual_forms.data)[code] if code < 0x10000 else code


cdef inline u64 extend_key(u64 key, u32 code) noexcept nogil:
    # The key of a word, from that of the word without its last letter: a polynomial hash, which is
    # 0 for the empty word. Features hold keys, so stored models depend on this formula.
    return key * 1_000_003 + code


cdef inline LexiconEntry* home_slot(LexiconTable lexicon, u64 key) noexcept nogil:
    # Where the probe for a key starts. `hash * size >> 32` scales a 32-bit hash to any size of
    # table, as `%` would, but without a division.
    return lexicon.entries + ((mix(key) >> 32) * lexicon.size >> 32)


cdef inline LexiconEntry* look_up(LexiconTable lexicon, u64 key) noexcept nogil:
    # The slot that has, or would have, this key.
    cdef LexiconEntry* entry = home_slot(lexicon, key)
    while entry.key and entry.key != key:
        entry = entry + 1 if entry + 1 < lexicon.entries + lexicon.size else lexicon.entries
    return entry
