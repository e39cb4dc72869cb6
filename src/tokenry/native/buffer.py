"""A growable array of plain items: with `Slab`, the owner of all raw memory."""

# mypy: disable-error-code="attr-defined, call-arg, arg-type"
# (mypy knows neither the attributes in the .pxd, nor `__cinit__` and `__getbuffer__`)

from __future__ import annotations

import cython
from cython.cimports.cpython.buffer import PyBuffer_FillInfo
from cython.cimports.cpython.ref import Py_XDECREF, PyObject
from cython.cimports.libc.stdlib import free, realloc
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.tokenry.native.memory import SLACK
from cython.cimports.tokenry.native.platform import HUGE_PAGE, PAGE, prefer_huge_pages
from cython.cimports.tokenry.native.slab import Slab
from cython.cimports.tokenry.native.types import isize

from tokenry.errors import EncodeError

SPARE_BYTES = SLACK  # for Python code


@cython.final
@cython.no_gc
@cython.freelist(8)
@cython.cclass
class Buffer:
    """Items of `itemsize` bytes, followed by SLACK spare bytes that loops may read and overwrite.

    Growing past `limit` items raises an EncodeError with the message `too_long`.
    """

    def __cinit__(
        self, itemsize: isize, limit: isize = 1 << 48, too_long: str = "the text is too long"
    ) -> None:
        self.too_long = too_long
        self.itemsize = itemsize
        self.limit = limit
        self.length = 0
        self.resize(16)

    def __dealloc__(self) -> None:
        if not self.is_fixed:
            free(self.data)

    def __getbuffer__(self, view: cython.pointer[cython.Py_buffer], flags: cython.int) -> None:
        """Lend the bytes to Python. Only a finished buffer is lent, so they do not move."""
        placeholder: cython.pointer[PyObject] = cython.cast(cython.pointer[PyObject], view.obj)
        PyBuffer_FillInfo(view, self, self.data, self.length * self.itemsize, False, flags)
        Py_XDECREF(placeholder)  # Cython puts None there, and expects an assignment to release it

    @staticmethod
    def holding(data: bytes) -> Buffer:
        """A copy of some bytes."""
        buffer: Buffer = Buffer(1)
        buffer.append(cython.cast(cython.p_char, data), len(data))
        return buffer

    @staticmethod
    def mapped(descriptor: cython.int, size: isize) -> Buffer:
        """The bytes of an open file, read-only. It has no spare bytes; only its `part`s do."""
        slab: Slab = Slab()
        whole: Buffer = Buffer(1)
        _borrow(whole, slab, slab.map(descriptor, size), size)
        return whole

    def view(self) -> memoryview:
        """The bytes, for Python to read."""
        return memoryview(self)

    def part(self, start: isize, length: isize, itemsize: isize) -> Buffer:
        """A buffer of the items that lie in this one's bytes from `start` on, with no copy."""
        if not 0 <= start <= start + length * itemsize <= self.length - SLACK:
            raise IndexError(start)
        part: Buffer = Buffer(itemsize)
        _borrow(part, self, cython.cast(cython.p_char, self.data) + start, length)
        return part

    def resize(self, capacity: isize) -> cython.int:
        size: isize = capacity * self.itemsize + SLACK
        data: cython.p_void = realloc(self.data, size)
        if data == cython.NULL:
            raise MemoryError
        self.data: cython.p_void = data
        self.capacity: isize = capacity
        if size >= HUGE_PAGE:
            # With small pages, faults and TLB misses cost more than the work on the items.
            offset: isize = cython.cast(cython.size_t, data) % PAGE
            prefer_huge_pages(cython.cast(cython.p_char, data) - offset, size + offset)
        return 0

    def grow(self, length: isize) -> cython.int:
        if length > self.limit:
            with cython.gil:
                raise EncodeError(self.too_long)
        return self.resize(min(max(length, 2 * self.capacity), self.limit))

    def fill(self, length: isize, byte: cython.int) -> cython.p_void:
        """Hold `length` items, with every byte set to `byte`."""
        if length > self.capacity:
            self.grow(length)
        self.length = length
        return memset(self.data, byte, length * self.itemsize)

    def fill_table(self, length: isize, byte: cython.int) -> cython.p_void:
        """As `fill`, for a new buffer that is read at random and never grows: in huge pages."""
        if length * self.itemsize >= HUGE_PAGE // 4:
            slab: Slab = Slab()
            _borrow(self, slab, slab.renew(length * self.itemsize + SLACK), length)
        return self.fill(length, byte)

    def append(self, items: cython.p_const_void, count: isize) -> cython.int:
        if self.length + count > self.capacity:
            self.grow(self.length + count)
        end: cython.p_char = cython.cast(cython.p_char, self.data) + self.length * self.itemsize
        memcpy(end, items, count * self.itemsize)
        self.length += count
        return 0


@cython.cfunc
def _borrow(buffer: Buffer, owner: object, data: cython.p_void, length: isize) -> cython.int:
    free(buffer.data)
    buffer.owner, buffer.data, buffer.is_fixed = owner, data, True
    buffer.length = buffer.capacity = buffer.limit = length
    return 0
