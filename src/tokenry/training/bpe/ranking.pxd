from tokenry.native.buffer cimport Buffer
from tokenry.native.heap cimport HeapItem
from tokenry.native.types cimport isize, u32, u64
from tokenry.training.bpe.pairs cimport PairCounts, Pairs


cdef class ByFrequency:
    cdef readonly PairCounts counts
    cdef Buffer heap
    cdef u64 least, floor
    cdef bint first_seen
    cdef isize known  # the pairs below this number have been offered to the heap
    cdef u32 best  # the number of the pair that `pop` gave last
    cdef Pairs pop(self) except? NULL
    cpdef int merge(self, u32 joined) except -1
    cdef int offer_from(self, isize first) except -1
    cdef HeapItem candidate(self, u32 number) noexcept
