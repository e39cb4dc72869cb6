# The structures of Arrow's C data and stream interfaces, whose layout the specification fixes.
# Whoever holds one calls its `release` once, which sets `release` to NULL.

from tokenry.native.types cimport i32, i64, u8


cdef extern from "Python.h":
    bint Py_IsInitialized() nogil  # Cython declares it as if it needed the GIL


cdef enum:
    NULLABLE = 2  # a flag of a schema
    INLINE_BYTES = 12  # the most that a `StringView` holds itself


cdef struct ArrowSchema:
    const char* format
    const char* name
    const char* metadata
    i64 flags
    i64 n_children
    ArrowSchema** children
    ArrowSchema* dictionary
    void (*release)(ArrowSchema*) noexcept nogil
    void* private_data


cdef struct ArrowArray:
    i64 length
    i64 null_count
    i64 offset
    i64 n_buffers
    i64 n_children
    const void** buffers
    ArrowArray** children
    ArrowArray* dictionary
    void (*release)(ArrowArray*) noexcept nogil
    void* private_data


cdef struct ArrowArrayStream:
    int (*get_schema)(ArrowArrayStream*, ArrowSchema*) noexcept nogil
    int (*get_next)(ArrowArrayStream*, ArrowArray*) noexcept nogil
    const char* (*get_last_error)(ArrowArrayStream*) noexcept nogil
    void (*release)(ArrowArrayStream*) noexcept nogil
    void* private_data


# A value of the type string_view. A short text lies in the view itself, from `prefix` on.
cdef struct StringView:
    i32 size
    u8[4] prefix
    i32 buffer
    i32 start


ctypedef ArrowSchema* Schema
ctypedef ArrowArray* Array
ctypedef ArrowArrayStream* Stream


cdef inline void release_schema(Schema schema) noexcept nogil:
    if schema.release != NULL:
        schema.release(schema)


cdef inline void release_array(Array array) noexcept nogil:
    if array.release != NULL:
        array.release(array)
