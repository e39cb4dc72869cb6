from cpython.exc cimport PyErr_CheckSignals

from tokenry.native.types cimport isize

cdef enum:
    EFFORT_BETWEEN_CHECKS = 1 << 20  # a unit of effort takes about ten nanoseconds


cdef class Interrupts:
    cdef object stopped  # a list, to which another thread appends to stop the work; or None
    cdef isize effort  # since the last check
    cdef int check(self) except -1 with gil


cdef inline int check_interrupt(Interrupts interrupts, isize effort) except -1 nogil:
    # For a loop without the GIL. It reports its effort, and now and then the GIL is taken to check.
    interrupts.effort += effort
    return interrupts.check() if interrupts.effort > EFFORT_BETWEEN_CHECKS else 0


cdef inline int check_signals(isize step) except -1:
    # For a loop that holds the GIL, and whose steps take well under a microsecond each.
    return PyErr_CheckSignals() if step % 65536 == 0 else 0
