from libc.string cimport memcpy

from tokenry.native.buffer cimport Buffer
from tokenry.native.types cimport isize, u8, u16, u32

cdef enum:  # what a place between two characters is
    CUT = 1
    BLOCKED = 2  # the cjk of the run that it leads into

cdef enum:
    # What a pair of ASCII bytes can be besides a CUT. Each byte of the value is a bit of a mask.
    # A cut also lies in TWO_BLANKS before BEFORE_WORD, and in BEFORE_WORD after LEAD.
    TWO_BLANKS = 0x100
    BEFORE_WORD = 0x10000
    LEAD = 0x1000000
    # No BEFORE_WORD follows a digit, so digits can borrow bits. LEAD alone opens an ungrouped run.
    TWO_DIGITS = TWO_BLANKS | LEAD
    UNKNOWN_PHASE = 4  # the phase in a run of digits whose start is unknown

cdef enum:
    UNIT = 16

cdef struct Character:
    u8[3] utf8
    u8 size  # 0 for a surrogate, which is no one thing
    u16 row  # in `kinds`, for the place after it; in units of UNIT bytes
    u16 column  # there, for the place before it


cdef class CutTables:
    cdef Buffer character_memory, kind_memory
    cdef Character* characters  # by character, below U+20000
    cdef u8* kinds
    cdef u32 blocked_row
    cdef u32 letter_rows, letter_columns  # where those of the cjk' letters start
    cdef u32[0x8000] pairs
    cdef u16[0x500] groups  # by phase and eight TWO_DIGITS bits: the next phase, and the cuts
    cdef readonly bint starts_matter, indents, has_groups


cdef inline u8 kind_of(CutTables tables, isize row, isize column) noexcept nogil:
    return tables.kinds[UNIT * row + column]


cdef inline u16 load_pair(const u8* text) noexcept nogil:
    cdef u16 pair
    memcpy(&pair, text, 2)
    return pair
