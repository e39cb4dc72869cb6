# A binary heap in a Buffer of HeapItem, with the least key on top and, among equals, the least tie.

from tokenry.native.buffer cimport Buffer, push
from tokenry.native.types cimport isize, u32, u64

cdef struct HeapItem:
    u64 key
    u64 tie
    u32 value


cdef inline bint precedes(HeapItem a, HeapItem b) noexcept nogil:
    # With `|` and `&` in place of `or` and `and`, there is no branch to mispredict.
    return (a.key < b.key) | ((a.key == b.key) & (a.tie < b.tie))


cdef inline int heap_push(Buffer heap, HeapItem item) except -1 nogil:
    cdef isize at = heap.length
    push(heap)
    cdef HeapItem* items = <HeapItem*>heap.data
    while at and precedes(item, items[(at - 1) // 2]):
        items[at] = items[(at - 1) // 2]
        at = (at - 1) // 2
    items[at] = item
    return 0


cdef inline HeapItem heap_pop(Buffer heap) noexcept nogil:
    # The heap must not be empty.
    cdef HeapItem* items = <HeapItem*>heap.data
    heap.length -= 1
    cdef HeapItem top = items[0], last = items[heap.length]
    cdef isize at = 0, child
    while 2 * at + 1 < heap.length:
        child = 2 * at + 1
        # A missing right child reads as `last`, which is still in its old place and ends the loop.
        child += precedes(items[child + 1], items[child])
        if not precedes(items[child], last):
            break
        items[at] = items[child]
        at = child
    items[at] = last
    return top
