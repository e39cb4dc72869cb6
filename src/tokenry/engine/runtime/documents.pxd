from cpython.object cimport PyObject

from tokenry.engine.cuts.scanner cimport Scanner, Source
from tokenry.native.buffer cimport Buffer
from tokenry.native.strings cimport String
from tokenry.native.types cimport isize

cdef extern from "Python.h" nogil:
    # These only read a `str`, which never changes, so they need no GIL while it is held.
    void* data_of "PyUnicode_DATA" (PyObject* text)
    int width_of "PyUnicode_KIND" (PyObject* text)
    isize length_of "PyUnicode_GET_LENGTH" (PyObject* text)

cdef struct Job:  # the texts from `first` to before `last`, or units of the one text `first`
    isize first, last
    isize start, end  # in units; `end` is -1 for a job that goes on to the end of its last text


cdef class Documents:
    cdef object held  # keeps the texts' memory alive
    cdef PyObject** strings  # the texts, unless they are
    cdef String* views
    cdef Buffer escaped  # a byte for each text up to the last that came as bytes, or None
    cdef isize count
    cdef isize size  # in units
    cdef bint opens, closes
    cdef Buffer jobs
    cdef isize first, load  # of the job that is being filled
    cdef Buffer sources(self, Job job)


cdef inline Job job_at(Documents documents, isize number) noexcept:
    return (<Job*>documents.jobs.data)[number]


cdef str view(object text, bint byte_level, Source* source)
