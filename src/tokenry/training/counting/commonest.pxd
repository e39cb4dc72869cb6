from tokenry.native.types cimport u8, u32, u64

cdef struct Counted:
    u64 count
    const u8* text
    u32 size

ctypedef Counted* Counteds
