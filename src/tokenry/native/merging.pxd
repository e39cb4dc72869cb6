from tokenry.native.buffer cimport Buffer, push
from tokenry.native.interrupts cimport Interrupts
from tokenry.native.merges cimport Merge
from tokenry.native.pair_table cimport PairTable
from tokenry.native.types cimport isize, u8, u32, u64

cdef enum:
    EDGE = 0xFFFFFF  # the id of the symbols at both ends of a row. No merge has it.

cdef enum:  # a call's permission for an id
    ORDINARY = 0
    ALLOWED = 1  # a special token that text may become
    BARRED = 2  # one that it may not

cdef struct Symbol:
    Merge* merge  # the candidate for joining it to the next symbol
    u32 id
    u32 previous  # places in its row
    u32 next
    u32 start  # the characters that it covered before any merge
    u32 end

ctypedef Symbol* Symbols

cdef struct Row:  # the symbols of one piece
    Symbol* symbols  # an edge, the symbols from place 1 on, and an edge that the next row shares
    u64* keys
    Merge* last  # the latest merge that was made, or NULL
    u32 count  # of symbols, with both edges
    u32 place  # of the best pair's left symbol
    u32 absorbed  # the place of the symbol that the latest merge removed
    bint can_merge
    bint met_special  # a merge into a special token came up, whether or not it was allowed

ctypedef Row* Rows


cdef class Merger:
    cdef Buffer symbols, rows, active, keys
    cdef isize row_start  # the edge that opens the row that is being added
    cdef int clear(self) except -1 nogil
    cdef int merge_all(self, PairTable pairs, const u8* permissions, Interrupts interrupts) except -1 nogil
    cdef isize start(self, PairTable pairs, Interrupts interrupts) except -1 nogil


cdef void merge_best(PairTable pairs, Row* row) noexcept nogil
cdef void skip_best(PairTable pairs, Row* row) noexcept nogil
cdef void restore(PairTable pairs, Row* row, u32 place) noexcept nogil


cdef inline int add_symbol(Merger merger, u32 id, isize start, isize end) except -1 nogil:
    cdef Symbol* symbol = <Symbol*>push(merger.symbols)
    symbol.id, symbol.start, symbol.end = id, start, end
    return 0


cdef inline int end_row(Merger merger) except -1 nogil:
    # Makes a row of the symbols that were added since the last one.
    add_symbol(merger, EDGE, 0, 0)
    (<Row*>push(merger.rows)).count = merger.symbols.length - merger.row_start
    merger.row_start = merger.symbols.length - 1
    return 0
