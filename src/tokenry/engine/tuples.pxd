# Tuples that are made by the million.

cdef extern from "Python.h":
    void PyObject_GC_UnTrack(void* item)


cdef inline object untracked(object item):
    # For one that is in no cycle. The collector would else take most of the time.
    PyObject_GC_UnTrack(<void*>item)
    return item
