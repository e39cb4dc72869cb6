from libc.string cimport memcpy

from tokenry.native.buffer cimport Buffer
from tokenry.native.types cimport isize, u8, u16, u32

cdef enum:  # what a place between two characters is, unless it is 0
    CUT = 1
    BLOCKED = 2  # no cut, and none in the run of CJK letters that starts here

cdef enum:
    # What a pair of ASCII bytes can be besides a CUT. Each kind has a byte to itself, so adding up
    # eight entries, each shifted by its place, gives an 8-bit mask of the places for every kind.
    TWO_BLANKS = 1 << 8  # a cut, if the next place is BEFORE_WORD
    BEFORE_WORD = 1 << 16  # a cut, if the place before is LEAD
    LEAD = 1 << 24
    # No BEFORE_WORD follows a digit, so digits can borrow those bits. LEAD alone, before a digit,
    # says that the run which starts there gets no cuts.
    TWO_DIGITS = TWO_BLANKS | LEAD

cdef enum:
    UNKNOWN_PHASE = 4  # in a run of digits whose start is unknown; also the largest group
    PHASES_AND_MASKS = (UNKNOWN_PHASE + 1) * 256
    ASCII_PAIRS = 128 * 256  # two ASCII bytes, read as one 16-bit number, are below this
    UNIT = 16  # rows start at multiples of this many bytes, so that 16 bits can say where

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
    cdef u32[ASCII_PAIRS] pairs
    cdef u16[PHASES_AND_MASKS] groups  # by phase and eight TWO_DIGITS bits: the next phase, and the cuts
    cdef readonly bint starts_matter, indents, has_groups


cdef inline u8 kind_of(CutTables tables, isize row, isize column) noexcept nogil:
    return tables.kinds[UNIT * row + column]


cdef inline u16 load_pair(const u8* text) noexcept nogil:
    cdef u16 pair
    memcpy(&pair, text, 2)
    return pair
