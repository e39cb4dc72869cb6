from tokenry.native.buffer cimport Buffer
from tokenry.native.types cimport isize, u32, u64
from tokenry.native.string_table cimport StringTable

cdef enum:
    NO_PAIR = 0  # at the last token of a piece
    INSIDE = 1  # at a cell that starts no token
    FIRST_PAIR = 2

cdef struct Cell:
    u32 pair  # that starts here
    # Where a token starts, the piece's count or, from HEAVY on, its place in `weights`.
    # At the second and the last cell of a longer token, how many cells that has.
    u32 value

cdef struct Pair:
    u64 count
    u32 left
    u32 right
    u32 start  # its cells are `places[start:end]`, in order, among some that it has lost
    u32 end

cdef struct Sighting:
    u32 pair
    u32 place

ctypedef Cell* Cells
ctypedef Pair* Pairs


cdef class PairCounts:
    cdef Buffer cells, pairs, places, sightings, neighbours, uses, weights
    cdef StringTable numbers
    cdef readonly u64 length
    cdef int lay_out(self, const u32* ids, isize size, u64 weight) except -1
    cdef int join(self, u32 number, u32 joined) except -1
    cdef int make_room(self, isize first) except -1 nogil
    cdef u32 first_place(self, u32 number) noexcept nogil
    cdef isize number_of(self, u32 left, u32 right) except -1 nogil
