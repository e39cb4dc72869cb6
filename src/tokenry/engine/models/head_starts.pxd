from tokenry.engine.native cimport u32
from tokenry.engine.slab cimport Slab

cdef enum:
    ROW = 284  # of joints: with a power of two, the rows would compete in the processor's cache
    NO_BYTE = 0xFF  # the neighbour at the edge of a piece: any byte is safe, and this one is rare

cdef struct Start:  # a token that may be had at once. Where there is none, the peak is all ones.
    u32 id
    u32 peak

cdef struct Joint:  # of two neighbouring bytes
    Start pair  # if they are ASCII
    u32 head  # the least rank that takes the head of the right one's character for the left
    u32 tail  # and the tail of the left one's for the right

ctypedef Start* Starts
ctypedef Joint* Joints


cdef class HeadStarts:
    cdef Slab memory
    cdef Start* letters  # by character, up to U+FFFF
    cdef Joint* joints
