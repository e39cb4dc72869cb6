from tokenry.native.buffer cimport Buffer, push
from tokenry.native.strings cimport String
from tokenry.native.types cimport isize, u8


cdef class TextViews:
    cdef Buffer items  # of String, which here need not lie in Buffers
    cdef list owners  # whatever keeps their memory alive


cdef inline String view_at(TextViews texts, isize at) noexcept nogil:
    return (<String*>texts.items.data)[at]


cdef inline int add_view(TextViews texts, const u8* data, isize size) except -1 nogil:
    # The caller adds whatever holds `data` to the owners.
    (<String*>push(texts.items))[0] = String(<u8*>data, size)
    return 0
