cimport cython

cdef extern from * nogil:
    void prefetch "__builtin_prefetch" (const void* address)

cdef enum:
    BATCH = 64  # merges whose look-ups wait for memory together
    NUMBER = 0x7FFFFF  # room to count MAX_VOCAB_SIZE entries from 1

cdef struct Entry:
    unsigned int start  # in the text; the next entry's start is its end
    int id

cdef struct Key:
    unsigned char* text
    unsigned int size
    unsigned int hash


@cython.final
cdef class Packer:
    cdef bytes _text
    cdef bytearray _sizes, _packed
    cdef list _memory
    cdef unsigned int* _slots
    cdef Entry* _entries
    cdef unsigned int _count, _mask, _token, _pending
    cdef unsigned long long _seed, _multiplier
    cdef Key* _halves
    cdef int* _merges
    cdef bint dropped
    cdef readonly bint repeats

    cdef bint select(self, unsigned char* text, Py_ssize_t size) noexcept
    cdef bint has_size(self, Py_ssize_t size) noexcept
    cdef int propose(self, Py_ssize_t cut, int rank) except -1
    cdef bytearray flush(self)
    cdef void _index(self) noexcept
    cdef Key _key(self, unsigned char* text, Py_ssize_t size) noexcept
    cdef unsigned int _place(self, Key key) noexcept
    cdef unsigned int _find(self, Key key) noexcept
    cdef bint _holds(self, unsigned int number, unsigned char* text, Py_ssize_t size) noexcept
