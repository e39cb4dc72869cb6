from tokenry.native.types cimport isize, u8, u32
from tokenry.engine.cuts.tables cimport CutTables

cdef enum:
    STRETCH = 2048  # the most ASCII that is scanned at once
    MOST_MASKS = STRETCH // 8 + 2  # with an empty one at each end

cdef struct Source:  # a document or a part of one, in the memory of its `str`
    const void* data
    isize length
    u8 width  # of a character, in bytes
    bint escaped  # it was decoded from bytes, so its surrogates stand for stray bytes
    bint opens
    bint closes

ctypedef Source* Sources

cdef struct Scan:
    u8* text
    u32* cuts
    isize size
    isize count
    u32 row  # of the last character


cdef class Scanner(CutTables):
    cdef u32[256][8] offsets  # of the bits that are set in a byte
    cdef u8[256] counts
    cdef void scan(self, Scan* scan, Source* source, isize start, isize end) noexcept nogil
