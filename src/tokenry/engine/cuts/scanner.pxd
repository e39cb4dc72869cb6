from tokenry.engine.cuts.tables cimport CutTables
from tokenry.native.types cimport isize, u8, u32, u64

cdef enum:
    UTF8 = 0  # the `width` of a source that is UTF-8

cdef enum:
    STRETCH = 2048  # the most ASCII that is scanned at once
    MOST_MASKS = STRETCH // 64  # of 64 places each
    MOST_CLASSES = 2 + STRETCH + 64 + 2  # with NO_CLASS on both sides
    NO_CLASS = 0x80
    STEP = 16  # units of other text that are scanned at once
    MOST_DECODED = 64  # characters of UTF-8 that are decoded at once
    SPARE_CUTS = 12  # a scan may read 3 bytes past its end, and write 8 cuts too many

cdef enum:  # the rows of the tables that `ascii_tables` makes, after the eight of classes
    LEFT_LOW = 8
    RIGHT_LOW = 9
    LEFT_HIGH = 10
    RIGHT_HIGH = 11
    RULES = 12  # and the next three
    NUMBERS = 16

cdef enum:  # the bits in those rows
    CUTTING_RULES = 1 | 2  # a lead, and an indent
    FOUR_DIGITS = 4
    DIGIT = 1  # in the row NUMBERS
    BEFORE_GROUPS = 2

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


cdef class Scanner(CutTables):
    cdef isize scan(self, Scan* scan, Source* source, isize start, isize end) noexcept nogil
    cdef isize next_cut(self, Source* source, isize start) except -1
