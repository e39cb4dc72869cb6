# What differs in a Python that has no GIL.
#
# There, a thread that takes a reference to a shared object writes to its count. Two threads that do
# so on every call pass that cache line back and forth, which can cost more than the call.

from cpython.object cimport PyObject

cdef extern from "Python.h":
    """
    #ifdef Py_GIL_DISABLED
    #define FREE_THREADED 1
    #define thread_number() ((size_t)PyThreadState_Get()->id)
    #define immortalize(item) (_Py_IsOwnedByCurrentThread(item) ? Py_SET_REFCNT(item, PY_SSIZE_T_MAX) : (void)0)
    #define exchange_item(place, item) ((PyObject*)_Py_atomic_exchange_ptr(place, item))
    #if PY_VERSION_HEX >= 0x030E0000
    #define defer_counting(item) ((void)PyUnstable_Object_EnableDeferredRefcount(item))
    #else
    #define defer_counting(item) ((void)(item))
    #endif
    #else
    #define defer_counting(item) ((void)(item))
    #define FREE_THREADED 0
    #define thread_number() ((size_t)0)
    #define immortalize(item) ((void)(item))
    static inline PyObject* exchange_item(PyObject** place, PyObject* item) {
        PyObject* old = *place;
        *place = item;
        return old;
    }
    #endif
    """
    const bint FREE_THREADED
    size_t thread_number()  # threads are numbered as they start; with a GIL it is always 0
    # Stores `item`, and gives what was there, in one step that no other thread can come between.
    PyObject* exchange "exchange_item" (PyObject** place, PyObject* item)
    # Stops counting the references to an object that no other thread has yet, so it is never freed.
    # With a GIL it does nothing. Nor does it if another thread made the object, whose count would
    # overflow instead.
    void immortalize(object item)
    # Has the interpreter stop counting its own references to an object, which from then on only the
    # garbage collector can free. With a GIL it does nothing.
    void defer_counting(object item)
    # Calls a function without taking a reference to it. The last argument is NULL.
    object call_borrowed "PyObject_CallFunctionObjArgs" (PyObject* function, object, object, void*)
