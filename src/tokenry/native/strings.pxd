from tokenry.native.buffer cimport Buffer
from tokenry.native.types cimport isize, u8

cdef struct String:
    u8* data  # in a Buffer
    isize size


cdef class Strings:
    cdef Buffer memory, starts
    cdef isize count


cdef inline String string_at(Strings strings, isize index) noexcept nogil:
    cdef isize* start = <isize*>strings.starts.data + index
    return String(<u8*>strings.memory.data + start[0], start[1] - start[0])
