from tokenry.engine.buffer cimport Buffer
from tokenry.engine.native cimport isize


cdef extern from "Python.h":
    void PyObject_GC_UnTrack(void* item)


cdef class Result:
    cdef readonly Buffer ids, ends
    cdef int extend(self, Buffer words, Buffer ends) except -1 nogil


cdef list listed(Buffer ids, isize start, isize end)
