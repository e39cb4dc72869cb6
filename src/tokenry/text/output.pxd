from tokenry.native.types cimport isize

cdef extern from "Python.h":
    # Makes a NamedTuple without running its `__new__`, which is written in Python.
    object new_tuple "PyTuple_Type.tp_new" (type subclass, tuple arguments, void* keywords)

cdef enum:
    TEXTS = 0  # forms, as in `tokenry.text.word`
    SPANS = 1


cdef class Output:
    cdef str text
    cdef isize form
    cdef list found
    cdef isize end  # of the last part
    cdef object boxed_end  # the same as a Python int, which serves again as the next part's start


cdef Output begin(object text, isize form)
cdef int put(Output output, isize start, isize end, object kind) except -1
