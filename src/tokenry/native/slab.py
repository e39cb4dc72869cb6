"""The memory of a hash table: of fixed size, zeroed, and in huge pages if it is large.

`malloc` would hand out used memory in small pages, and most look-ups would then miss the TLB.
Unlike a Buffer, it has no spare bytes at its end.
"""

import cython
from cython.cimports.posix.mman import (
    MAP_ANON,
    MAP_FAILED,
    MAP_PRIVATE,
    PROT_READ,
    PROT_WRITE,
    mmap,
    munmap,
)
from cython.cimports.tokenry.native.platform import HUGE_PAGE, MADV_HUGEPAGE, PAGE, madvise
from cython.cimports.tokenry.native.types import isize


@cython.final
@cython.cclass
class Slab:
    def __dealloc__(self) -> None:
        self.release()

    def renew(self, size: isize) -> cython.p_void:
        """Hold `size` bytes of zeros, which start a page, in place of the old ones."""
        if size >= HUGE_PAGE // 4:
            size = (size + HUGE_PAGE - 1) // HUGE_PAGE * HUGE_PAGE
        data: cython.p_void = mmap(
            cython.NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0
        )
        if data == MAP_FAILED:
            raise MemoryError
        self.release()
        self.data: cython.p_void = data
        self.size: isize = size
        madvise(data, size, MADV_HUGEPAGE)
        # A page that is read before it is written faults twice, and interrupts every other core.
        page: isize
        for page in range(size // PAGE):
            cython.cast(cython.p_char, data)[page * PAGE] = 0
        return data

    def release(self) -> cython.void:
        if self.size:
            munmap(self.data, self.size)
        self.size = 0
