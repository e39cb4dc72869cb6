from tokenry.native.types cimport isize

cdef extern from "Python.h":
    object new_tuple "PyTuple_Type.tp_new" (type subclass, tuple arguments, void* keywords)

cdef enum:
    TEXTS = 0  # forms, as in `tokenry.text.word`
    SPANS = 1


cdef class Output:
    cdef str text
    cdef isize form
    cdef list found
    cdef isize end
    cdef object boxed_end


cdef Output begin(object text, isize form)
cdef int put(Output output, isize start, isize end, object kind) except -1
