# The parts of Python's C interface that Cython does not declare.

cdef extern from "Python.h":
    void* PyUnicode_DATA(object text)
    int PyUnicode_KIND(object text)
    Py_ssize_t PyUnicode_GetLength(object text) except -1
    void PyObject_GC_UnTrack(void* item)


cdef inline object untracked(object item):
    # Hides a tuple or a list of numbers, which is in no cycle, from the garbage collector. That
    # would otherwise visit every item, and take most of the time of making millions.
    PyObject_GC_UnTrack(<void*>item)
    return item
