from tokenry.native.buffer cimport Buffer
from tokenry.native.merges cimport Merge
from tokenry.native.pair_table cimport PairTable
from tokenry.native.types cimport i32, isize, u8, u16, u32

cdef enum:
    PLACE_BITS = 8
    PLACES = 1 << PLACE_BITS
    LONGEST_ROW = PLACES - 2  # bytes, between two edges

cdef struct Node:  # a symbol, at the place of its first byte, counted from 1
    u32 id
    u32 joined  # the token that it would make with the next symbol
    u32 previous
    u32 next

cdef struct BytePair:
    u32 key  # without a place
    u32 joined

cdef struct Progress:  # of a row that can still merge
    u32* keys  # they end where the row's nodes start
    Node* nodes
    u32 best  # the least key
    u32 before  # the place of the symbol before the latest merge
    Merge* candidates[2]  # for the two pairs that the merge made

ctypedef Node* Nodes


cdef class ByteTables:
    cdef PairTable pairs
    cdef Buffer byte_pairs  # at `left + 256 * right`
    cdef i32[256] ids


cdef class ByteMerger:
    cdef Buffer memory, rows, active
    cdef void clear(self) noexcept nogil
    cdef bint add_row(self, ByteTables tables, const u8* text, isize size) except -1 nogil
    cdef int merge_all(self, ByteTables tables) except -1 nogil


cdef struct RowPlace:  # in `memory`, counted in 32-bit numbers
    u32 keys
    u32 nodes


cdef inline Node* nodes_of(ByteMerger merger, isize row) noexcept nogil:
    # The symbols are a list from place 1, which ends at an edge whose `next` is 0.
    return <Node*>(<u32*>merger.memory.data + (<RowPlace*>merger.rows.data)[row].nodes)
