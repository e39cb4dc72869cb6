# A binary heap of 64-bit keys in a Buffer, with the least on top.

from tokenry.engine.buffer cimport Buffer, push
from tokenry.engine.native cimport isize, u64


cdef inline int add_key(Buffer heap, u64 key) except -1 nogil:
    cdef isize at = heap.length
    push(heap)
    cdef u64* keys = <u64*>heap.data
    while at and key < keys[(at - 1) // 2]:
        keys[at] = keys[(at - 1) // 2]
        at = (at - 1) // 2
    keys[at] = key
    return 0


cdef inline u64 take_least(Buffer heap) noexcept nogil:
    cdef u64* keys = <u64*>heap.data
    cdef u64 least = keys[0]
    cdef isize at = 0, child
    heap.length -= 1
    while 2 * at + 1 < heap.length:
        child = 2 * at + 1 + (keys[2 * at + 2] < keys[2 * at + 1])
        if keys[child] >= keys[heap.length]:
            break
        keys[at] = keys[child]
        at = child
    keys[at] = keys[heap.length]
    return least
