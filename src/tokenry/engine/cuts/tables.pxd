from tokenry.native.buffer cimport Buffer
from tokenry.native.types cimport isize, u8, u16, u32

cdef enum:  # what a place between two characters is, unless it is 0
    CUT = 1  # the scanner adds this to its count of cuts
    BLOCKED = 2  # no cut, and none in the run of CJK letters that starts here

cdef enum:
    ROW_ALIGNMENT = 16  # rows start at multiples of this, so that 16 bits can say where

cdef struct Character:
    u8[3] utf8
    u8 size  # of that; 0 for a surrogate, and from U+10000 on
    u16 row  # where its row of `kinds` starts, over ROW_ALIGNMENT
    u16 column

ctypedef Character* Characters


cdef class CutTables:
    cdef Buffer characters  # by code point; entry COVERED stands for all the higher ones
    cdef Buffer kinds
    cdef Buffer vector_tables
    cdef u32 blocked_row
    cdef u32 letter_columns  # the first column of the CJK letters
    cdef int group  # the digits in a group, or 0
    cdef readonly bint starts_matter, indents


cdef inline u8 kind_of(CutTables tables, isize row, isize column) noexcept nogil:
    return (<u8*>tables.kinds.data)[ROW_ALIGNMENT * row + column]


cdef inline Character* character_of(CutTables tables, u32 c) noexcept nogil:
    return <Character*>tables.characters.data + min(c, <u32>tables.characters.length - 1)
