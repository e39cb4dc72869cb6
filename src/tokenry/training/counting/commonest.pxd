from tokenry.native.types cimport u8, u32, u64

cdef struct Counted:
    u64 count
    u64 head  # the first eight bytes, padded with zeros, as a number that sorts as they do
    const u8* text
    u32 size

ctypedef Counted* Counteds
