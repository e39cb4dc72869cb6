from tokenry.native.buffer cimport Buffer
from tokenry.native.types cimport u8, u32

cdef enum:
    NO_BYTE = 0xFF  # the neighbour at the edge of a piece: any byte is safe, and this one is rare

cdef struct Letter:  # where there is none, `last_rank` is all ones
    u32 id
    u32 last_rank


cdef class SureLetters:
    cdef Buffer letters  # by code point, up to U+FFFF
    # At `256 * (byte % 64) + neighbour`: the least rank that joins a head which starts with that
    # byte to the neighbour before it, and the same for a tail and the neighbour after it.
    cdef Buffer heads, tails


cdef inline bint is_sure(SureLetters sure, Letter letter, u8 before, u8 first, u8 last, u8 after) noexcept nogil:
    # `first` and `last` are the letter's own bytes, and the others those of its neighbours.
    cdef u32 head = (<u32*>sure.heads.data)[256 * (first % 64) + before]
    cdef u32 tail = (<u32*>sure.tails.data)[256 * (last % 64) + after]
    return letter.last_rank < min(head, tail)
