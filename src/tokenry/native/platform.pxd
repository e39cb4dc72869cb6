# What depends on the compiler or the operating system.

cdef enum:
    PAGE = 4096
    HUGE_PAGE = 2 << 20

cdef extern from * nogil:
    # Starts loading an address into the processor's cache. Any address is safe, even a wild one.
    void prefetch "__builtin_prefetch" (const void* address)
    int lowest_bit "__builtin_ctzll" (unsigned long long bits)  # its position; `bits` is not 0

cdef extern from * nogil:
    """
    #ifdef __x86_64__
    #define has_avx2() (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
    #else
    #define has_avx2() 0
    #endif
    """
    bint has_avx2()

cdef extern from "<sys/mman.h>" nogil:
    """
    #ifndef __linux__
    #define MADV_HUGEPAGE MADV_NORMAL
    #define MAP_POPULATE 0
    #endif
    """
    int MADV_HUGEPAGE, MAP_POPULATE
    int madvise(void* address, size_t length, int advice)
