from tokenry.native.types cimport isize, u8, u32


cdef class Buffer:
    cdef void* data
    cdef readonly isize length, capacity, itemsize, limit
    cdef str too_long
    cdef bint is_fixed
    cdef object owner  # of the memory, if the buffer has only borrowed it
    cdef void* fill_table(self, isize length, int byte) except NULL
    cdef int resize(self, isize capacity) except -1 nogil
    cdef int grow(self, isize length) except -1 nogil
    cdef void* fill(self, isize length, int byte) except NULL nogil
    cdef int append(self, const void* items, isize count) except -1 nogil


cdef inline void* room(Buffer buffer, isize count) except NULL nogil:
    # Where the next `count` items go. The caller adds to `length` those that it keeps.
    if buffer.length + count > buffer.capacity:
        buffer.grow(buffer.length + count)
    return <char*>buffer.data + buffer.length * buffer.itemsize


cdef inline void* push(Buffer buffer) except NULL nogil:
    # Adds an item, for the caller to fill in.
    cdef void* item = room(buffer, 1)
    buffer.length += 1
    return item


cdef inline void swap(Buffer a, Buffer b) noexcept nogil:
    a.data, b.data = b.data, a.data
    a.capacity, b.capacity = b.capacity, a.capacity
    a.length, b.length = b.length, a.length


cdef inline void take(Buffer buffer, Buffer source) noexcept nogil:
    # Moves the items of `source` to `buffer`, whose old memory `source` gets, empty.
    swap(buffer, source)
    source.length = 0


cdef inline Buffer numbers(object values):
    # A buffer of these 32-bit numbers.
    cdef Buffer buffer = Buffer(4)
    for value in values:
        (<u32*>push(buffer))[0] = value
    return buffer


cdef inline Buffer sparse_table(bytes table):
    # A table with a byte for each character, without the zeros at its end, for `byte_at` to read.
    return Buffer.holding(table.rstrip(b"\0") + b"\0")


cdef inline u8 byte_at(Buffer table, u32 index) noexcept nogil:
    # The last byte stands for all that would follow it.
    return (<u8*>table.data)[min(index, table.length - 1)]
