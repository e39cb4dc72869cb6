from tokenry.engine.buffer cimport Buffer
from tokenry.engine.native cimport isize, u8, u16, u32, u64

cdef struct Source:  # a document or a part of one, in the memory of its `str`
    const void* data
    isize length
    u8 width  # of a character, in bytes
    bint escaped  # it was decoded from bytes, so its surrogates stand for stray bytes
    bint opens
    bint closes

ctypedef Source* Sources

cdef struct Glyph:
    u8[4] utf8
    u8 size  # 0 for a surrogate, which is no one thing
    u8 right
    u16 row  # its left class, as the start of a row of `safe`

cdef struct Scan:
    u8* text
    u32* cuts
    isize size
    isize count
    u32 row  # of the last character


cdef class Scanner:
    cdef Buffer glyph_memory
    cdef Glyph* glyphs
    cdef tuple tables
    cdef const u8* left
    cdef const u8* right
    cdef u8[0x10000] safe
    cdef u32[0x8000] pairs  # what each pair of ASCII bytes is
    cdef u32[256][8] places
    cdef u8[256] counts
    cdef readonly bint starts_matter, indents
    cdef void scan(self, Scan* scan, Source* source, isize start, isize end) noexcept nogil
    cdef Glyph rare(self, u32 c, bint escaped) noexcept nogil
