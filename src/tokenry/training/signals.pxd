# Lets Ctrl-C stop a compiled loop.

from cpython.exc cimport PyErr_CheckSignals

from tokenry.engine.native cimport isize


cdef inline int heed_signals(isize step) except -1:
    # For a loop whose steps take well under a microsecond each.
    return 0 if step & 0xFFFF else PyErr_CheckSignals()
