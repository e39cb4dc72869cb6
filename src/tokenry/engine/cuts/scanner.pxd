from tokenry.engine.cuts.tables cimport CutTables
from tokenry.native.types cimport isize, u8, u32, u64

cdef enum:
    UTF8 = 0  # the `width` of a source that is UTF-8

cdef enum:
    STRETCH = 2048  # the most ASCII that is scanned at once
    MOST_MASKS = STRETCH // 64 + 1  # of 64 places each, after a spare one
    STEP = 16  # units of other text that are scanned at once
    MOST_DECODED = 64  # characters of UTF-8 that are decoded at once
    SPARE_CUTS = 12  # a scan may read 3 bytes past its end, and write 8 cuts too many

cdef struct Source:  # a document, or a part of one between safe cuts
    const void* data
    isize length  # in units
    u8 width  # of a unit: a character of 1, 2 or 4 bytes in a `str`, or a byte if this is UTF8
    bint escaped  # it was decoded from bytes, so its surrogates stand for stray bytes
    bint opens  # it starts its document
    bint closes

ctypedef Source* Sources

cdef struct Scan:  # where the scanner writes
    u8* text  # in a Buffer
    u32* cuts  # offsets in `text`
    isize size  # of the text so far
    isize count  # of the cuts so far
    u32 row  # of the last character

cdef struct Roles:  # among 64 characters, a bit for each that has the role
    u64 blank
    u64 indented  # it may follow an indentation that is cut
    u64 lead_first
    u64 lead_second
    u64 letter
    u64 digit
    u64 ungrouped  # digits after it get no cuts


cdef class Scanner(CutTables):
    cdef isize scan(self, Scan* scan, Source* source, isize start, isize end) noexcept nogil
    cdef isize next_cut(self, Source* source, isize start) except -1
