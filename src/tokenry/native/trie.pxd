from tokenry.native.buffer cimport Buffer
from tokenry.native.hashing cimport mix
from tokenry.native.types cimport i32, isize, u32, u64

cdef struct Node:
    u32 parent  # the parent's number; 0 in a free slot
    u32 letter
    i32 value  # -1 unless a key ends here
    u32 children  # bit `c % 32` is set for each child c, which spares most failing probes

cdef struct Cursor:  # a walk's present node
    u64 hash  # of the path, so that the address of a step does not wait for the step before
    u32 number
    u32 children
    i32 value


cdef class Trie:
    cdef Buffer memory
    cdef Node* nodes
    cdef int shift
    cdef u32 mask
    cdef isize count
    cdef Cursor root
    cdef bint add(self, str key, i32 value) except -1


cdef inline u64 extend_hash(u64 hash, u32 letter) noexcept nogil:
    return mix(hash + letter + 1)


cdef inline Node* home_node(Trie trie, u64 hash) noexcept nogil:
    return trie.nodes + (hash >> trie.shift)


cdef inline u32 probe(Trie trie, Cursor* cursor, u32 letter) noexcept nogil:
    # The slot that has, or would have, this child. Extends the cursor's hash.
    cursor.hash = extend_hash(cursor.hash, letter)
    cdef u32 slot = cursor.hash >> trie.shift
    cdef Node* node = trie.nodes + slot
    while node.parent and (node.parent != cursor.number or node.letter != letter):
        slot = (slot + 1) & trie.mask
        node = trie.nodes + slot
    return slot


cdef inline bint descend(Trie trie, Cursor* cursor, u32 letter) noexcept nogil:
    # Moves to a child. If there is none it returns False, and the cursor must not be used again.
    if not cursor.children >> (letter % 32) & 1:
        return False
    cdef u32 slot = probe(trie, cursor, letter)
    cursor.number = slot + 1
    cursor.children = trie.nodes[slot].children
    cursor.value = trie.nodes[slot].value
    return trie.nodes[slot].parent != 0
