from tokenry.engine.buffer cimport Buffer
from tokenry.engine.native cimport u8, u32
from tokenry.engine.trie cimport Trie


cdef class Lexicon:
    cdef Trie trie, endings
    cdef object model
    cdef const u8* costs
    cdef const u8* tags
    cdef Buffer readings


cdef inline u32 reading(Lexicon lexicon, u32 code) noexcept nogil:
    return (<u32*>lexicon.readings.data)[code] if code < lexicon.readings.length else code
