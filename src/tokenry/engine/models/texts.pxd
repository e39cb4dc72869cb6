from tokenry.engine.buffer cimport Buffer
from tokenry.engine.native cimport isize, u8

cdef struct Text:
    u8* data  # in a Buffer
    isize size


cdef class Texts:
    cdef Buffer memory, starts
    cdef isize count


cdef inline Text text_of(Texts texts, isize id) noexcept nogil:
    cdef isize* start = <isize*>texts.starts.data + id
    return Text(<u8*>texts.memory.data + start[0], start[1] - start[0])
