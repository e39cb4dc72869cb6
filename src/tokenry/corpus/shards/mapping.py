"""Mapping a file into memory without keeping it open.

Before Python 3.13, `mmap.mmap` holds a descriptor for as long as any array uses the mapping. A
process may have as few as 256 descriptors, and a batch may hold documents of thousands of shards.
"""

import os

import cython
from cython.cimports.cpython.buffer import PyBUF_WRITABLE, PyBuffer_FillInfo
from cython.cimports.cpython.ref import Py_XDECREF, PyObject
from cython.cimports.libc.errno import errno
from cython.cimports.posix.mman import MAP_FAILED, MAP_SHARED, PROT_READ, mmap, munmap


@cython.final
@cython.cclass
class MappedFile:
    """The bytes of a file that is not empty, as a read-only buffer. Each view keeps it alive."""

    data: cython.p_void
    size: cython.Py_ssize_t

    def __cinit__(self, path: str) -> None:
        with open(path, "rb", buffering=0) as file:
            self.size = os.fstat(file.fileno()).st_size
            data: cython.p_void = mmap(
                cython.NULL, self.size, PROT_READ, MAP_SHARED, file.fileno(), 0
            )
            if data == MAP_FAILED:
                cause: cython.int = errno
                raise OSError(cause, os.strerror(cause))
            self.data = data

    def __dealloc__(self) -> None:
        if self.data != cython.NULL:
            munmap(self.data, self.size)

    def __getbuffer__(self, view: cython.pointer[cython.Py_buffer], flags: cython.int) -> None:
        if flags & PyBUF_WRITABLE:
            raise BufferError("a shard is read-only")
        placeholder: cython.pointer[PyObject] = cython.cast(cython.pointer[PyObject], view.obj)
        PyBuffer_FillInfo(view, self, self.data, self.size, True, flags)
        Py_XDECREF(placeholder)  # Cython puts None there, and expects an assignment to release it
