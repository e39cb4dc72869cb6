cimport cython

cdef struct Entry:
    unsigned int start  # in the text; the next entry's start is its end
    int id


@cython.final
cdef class TokenIndex:
    cdef bytes _text
    cdef bytearray _sizes, _slot_memory, _entry_memory
    cdef unsigned int* _slots
    cdef Entry* _entries
    cdef unsigned int _count, _last
    cdef size_t _mask
    cdef unsigned long long _seed, _multiplier

    cdef bint has_size(self, Py_ssize_t size) noexcept
    cdef int find(self, unsigned char* key, Py_ssize_t size) noexcept
    cdef int find_next(self, unsigned char* key, Py_ssize_t size) noexcept
    cdef unsigned int _number(self, unsigned char* key, Py_ssize_t size) noexcept
    cdef bint _holds(self, unsigned int number, unsigned char* key, Py_ssize_t size) noexcept
    cdef void _insert(self, unsigned int number) noexcept
    cdef unsigned int _hash(self, unsigned char* key, Py_ssize_t size) noexcept
