"""Lets Ctrl-C, or another thread, stop a compiled loop. Python itself only looks between lines."""

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals


@cython.cclass
class Interrupts:
    """One thread's count of effort, which `check_interrupt` keeps."""

    def check(self) -> cython.int:
        """Raise if the work has been stopped, or if a signal's handler does."""
        self.effort = 0
        if self.stopped:  # type: ignore[attr-defined]
            raise InterruptedError
        return PyErr_CheckSignals()
