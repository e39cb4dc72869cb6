from tokenry.native.buffer cimport Buffer
from tokenry.native.types cimport isize, u32, u64
from tokenry.native.string_table cimport StringTable

cdef enum:  # what a cell has in place of the number of a pair
    NO_PAIR = 0  # the last token of a piece starts here
    INSIDE = 1  # no token starts here
    FIRST_PAIR = 2  # the number of the first real pair

cdef enum:
    RECENT_PAIRS = 1 << 16  # the slots in `recent`
    GROUP = 128  # places whose cells are fetched together
    AHEAD = 32  # places whose cells are fetched one merge ahead
    # The cells this far from a place are in the two cache lines that its neighbours mostly lie in.
    BEFORE = 2
    AFTER = 6

cdef struct Cell:
    u32 pair  # the number of the pair whose left token starts here
    # Where a token starts, this is the piece's count or, for a large one, LARGE_COUNT plus its
    # index in `weights`. At the second and the last cell of a longer token, it is its length.
    u32 value

cdef struct Pair:
    u64 count
    u32 left
    u32 right
    # `places[start:end]` are the cells where it has occurred, in order. It may have left some.
    u32 start
    u32 end

cdef struct Occurrence:
    u32 pair
    u32 place

ctypedef Cell* Cells
ctypedef Pair* Pairs


cdef class PairCounts:
    cdef Buffer cells, pairs, places
    cdef Buffer new_occurrences  # of the pairs that the present merge makes
    cdef Buffer neighbours  # by token and side, the number of its pair with the newest token
    cdef Buffer recent  # the numbers of some pairs, until all the pieces are laid out
    cdef Buffer uses  # by token, its count
    cdef Buffer weights  # the counts of pieces that are too large for a cell
    cdef StringTable numbers  # entry n is for the two ids of pair n; `merge` adds the latest pairs
    cdef readonly u64 length
    cdef int lay_out(self, const u32* ids, isize size, u64 weight) except -1
    cdef int join(self, u32 number, u32 joined) except -1
    cdef void fetch(self, u32 number) noexcept nogil
    cdef int make_room(self, isize first) except -1 nogil
    cdef u32 first_place(self, u32 number) noexcept nogil
    cdef isize number_of(self, u32 left, u32 right) except -1 nogil
