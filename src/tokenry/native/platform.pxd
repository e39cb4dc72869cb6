# What depends on the compiler or the operating system.

cdef enum:
    PAGE = 4096
    HUGE_PAGE = 2 << 20

cdef extern from * nogil:
    # Starts loading an address into the processor's cache. Any address is safe, even a wild one.
    void prefetch "__builtin_prefetch" (const void* address)

cdef extern from "<sys/mman.h>" nogil:
    int MADV_HUGEPAGE
    int madvise(void* address, size_t length, int advice)
