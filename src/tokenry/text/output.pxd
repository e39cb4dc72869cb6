from cpython.object cimport PyObject

from tokenry.engine.native cimport isize, u64

cdef extern from "Python.h":
    void PyObject_GC_UnTrack(void* item)
    object new_tuple "PyTuple_Type.tp_new" (type subclass, tuple arguments, void* keywords)

cdef enum:
    TEXTS = 0  # forms, as in `tokenry.text.word`
    SPANS = 1
    SHORT_BITS = 13

cdef struct Short:
    u64 key
    PyObject* string  # owned

# Recent strings of up to three characters, as graphemes and Chinese words are. The GIL guards it.
cdef Short SHORTS[1 << SHORT_BITS]


cdef class Output:
    cdef str text
    cdef isize form
    cdef list found
    cdef isize end
    cdef object boxed_end


cdef Output begin(object text, isize form)
cdef int put(Output output, isize start, isize end, object kind) except -1
cdef object substring(str text, isize start, isize end)
