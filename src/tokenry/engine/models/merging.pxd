from tokenry.engine.buffer cimport push
from tokenry.engine.models.pairs cimport Merge, Pairs
from tokenry.engine.native cimport isize, u32, u64
from tokenry.engine.work cimport Piece, Work

cdef enum:
    EDGE = 0xFFFFFF  # the id of the symbols at both ends of a piece, which no merge has

cdef struct Symbol:
    Merge* merge  # the candidate for it and the next symbol
    u32 id
    u32 previous
    u32 next
    u32 start  # the characters that it covered before any merge
    u32 end

ctypedef Symbol* Symbols

cdef struct Job:  # the merging of one piece
    Piece* piece
    Symbol* symbols  # it shares an edge with the next job
    u64* keys
    u32 count  # of symbols, with both edges
    u32 place  # of the best pair
    u32 gone  # the symbol that the last merge absorbed

ctypedef Job* Jobs


cdef int merge_all(Pairs pairs, Work work, bint guarded) except -1 nogil


cdef inline int add_symbol(Work work, u32 id, isize start, isize end) except -1 nogil:
    cdef Symbol* symbol = <Symbol*>push(work.symbols)
    symbol.id, symbol.start, symbol.end = id, start, end
    return 0
