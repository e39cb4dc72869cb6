from tokenry.native.types cimport isize


cdef class Slab:
    cdef void* data
    cdef isize size
    cdef void* renew(self, isize size) except NULL nogil
    cdef void* map(self, int descriptor, isize size) except NULL
    cdef void release(self) noexcept nogil
