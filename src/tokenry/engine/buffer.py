"""A growable array of plain items: the one owner of raw memory in the engine."""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

import cython
from cython.cimports.cpython.buffer import PyBuffer_FillInfo
from cython.cimports.libc.stdlib import calloc, free, realloc
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.tokenry.engine.native import MADV_HUGEPAGE, isize, madvise

from tokenry.errors import EncodeError

# Hot loops read and write whole words, so this many bytes past the capacity are theirs too.
SLACK = cython.declare(cython.const[isize], 64)
PAGE = cython.declare(cython.const[cython.size_t], 4096)
HUGE_PAGE = cython.declare(cython.const[isize], 2 << 20)


@cython.final
@cython.cclass
class Buffer:
    """Items of `itemsize` bytes. A buffer that is indexed by 32-bit numbers states a `limit`."""

    def __cinit__(self, itemsize: isize, limit: isize = 1 << 48) -> None:
        self.itemsize = itemsize
        self.limit = limit
        self.length = 0
        self.resize(16)

    def __dealloc__(self) -> None:
        free(self.data)

    def __getbuffer__(self, view: cython.pointer[cython.Py_buffer], flags: cython.int) -> None:
        """Lend the bytes to Python. Only a finished buffer is lent, so they do not move."""
        PyBuffer_FillInfo(view, self, self.data, self.length * self.itemsize, False, flags)

    def resize(self, capacity: isize) -> cython.int:
        return _adopt(self, realloc(self.data, capacity * self.itemsize + SLACK), capacity)

    def zero(self, length: isize) -> cython.int:
        """Hold exactly `length` items of zeros, in fresh memory, which comes cleared."""
        old: cython.p_void = self.data
        _adopt(self, calloc(length * self.itemsize + SLACK, 1), length)
        self.length = length
        free(old)
        # A page that is read before it is written faults twice, and interrupts every other core.
        page: isize
        for page in range(length * self.itemsize // PAGE):
            cython.cast(cython.p_char, self.data)[page * PAGE] = 0
        return 0

    def grow(self, length: isize) -> cython.int:
        if length > self.limit:
            with cython.gil:
                raise EncodeError(
                    "the text is too long for this tokenizer to encode in one go; "
                    "divide it into documents of under 500 million characters"
                )
        return self.resize(min(max(length, 2 * self.capacity), self.limit))

    def fill(self, length: isize, byte: cython.int) -> cython.p_void:
        """Hold `length` items, with every byte set to `byte`."""
        if length > self.capacity:
            self.grow(length)
        self.length = length
        return memset(self.data, byte, length * self.itemsize)

    def append(self, items: cython.p_const_void, count: isize) -> cython.int:
        if self.length + count > self.capacity:
            self.grow(self.length + count)
        end: cython.p_char = cython.cast(cython.p_char, self.data) + self.length * self.itemsize
        memcpy(end, items, count * self.itemsize)
        self.length += count
        return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _adopt(buffer: Buffer, data: cython.p_void, capacity: isize) -> cython.int:
    if data == cython.NULL:
        raise MemoryError
    buffer.data, buffer.capacity = data, capacity
    size: isize = capacity * buffer.itemsize + SLACK
    if size >= HUGE_PAGE:
        # With small pages, faults and TLB misses cost more than the work on the items.
        offset: isize = cython.cast(cython.size_t, data) % PAGE
        madvise(cython.cast(cython.p_char, data) - offset, size + offset, MADV_HUGEPAGE)
    return 0
