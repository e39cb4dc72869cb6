from tokenry.engine.buffer cimport Buffer
from tokenry.engine.native cimport isize
from tokenry.engine.scanner cimport Scanner, Source

cdef extern from "Python.h":
    void* PyUnicode_DATA(object text)
    int PyUnicode_KIND(object text)
    Py_ssize_t PyUnicode_GetLength(object text) except -1


cdef class Documents:
    cdef list texts, jobs
    cdef Buffer sources
    cdef isize size


cdef str view(object text, bint byte_level, Source* source)
