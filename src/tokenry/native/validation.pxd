from tokenry.native.types cimport isize, u8


cdef bint is_utf8(const u8* data, isize size) noexcept nogil
