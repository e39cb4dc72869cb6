cimport cython

from tokenry.native.buffer cimport Buffer
from tokenry.native.types cimport isize, u8, u32, u32p


cdef struct Rule:
    isize length  # of its key, in characters; 0 if no key matches
    const u8* image  # UTF-8 that ends with NUL


@cython.final
cdef class Charsmap:
    cdef Buffer _units, _images
    cdef u32 _count
    cdef isize _max_key_bytes
    cdef Buffer needs_look  # by first byte: can a key match though ASCII or nothing follows?
    cdef Rule match(self, u32p chars, isize count, bint shortest) noexcept nogil
