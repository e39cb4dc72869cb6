from tokenry.native.lattice cimport Edge
from tokenry.native.types cimport u32

cdef struct Arc:  # an edge of the whole text, whose places are counted through its pieces
    Edge edge
    double total  # the score of its piece's best path through it, up to its end
    u32 start
    u32 piece
    u32 at  # its first character
    u32 rival  # another arc with the same end, or 0

cdef struct Ending:  # the arcs that end at a place
    u32 best
    u32 first  # of a list of them all, which `rival` links

ctypedef Arc* Arcs
ctypedef Ending* Endings
