from tokenry.native.types cimport isize, u32

cdef struct Merge:  # the tokens `left` and `right` become `joined`; the lowest rank goes first
    u32 left
    u32 right
    u32 joined
    u32 rank

ctypedef Merge* Merges


cdef class MergeList:
    cdef readonly bytes packed
    cdef Merge* items
    cdef isize count
