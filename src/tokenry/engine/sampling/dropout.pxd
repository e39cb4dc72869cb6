from tokenry.engine.native cimport i32, u32

cdef struct Merge:  # as the spec packs it
    u32 left
    u32 right
    u32 joined
    u32 rank

cdef struct Symbol:
    u32 id
    i32 merge  # the number of the one that would join it to the next symbol, or -1
    i32 previous
    i32 next

ctypedef Merge* Merges
ctypedef Symbol* Symbols
