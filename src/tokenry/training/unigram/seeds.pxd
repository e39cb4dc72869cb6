from tokenry.native.buffer cimport Buffer
from tokenry.native.types cimport isize, u32

cdef enum:
    END = 0x110000  # the letter after each run
    RUN = 4096  # the most letters in one

cdef struct Place:
    u32 letter
    float weight  # how often its piece occurs

cdef struct Group:  # the places order[first:last], at which the same text starts
    u32 first
    u32 last
    u32 length
    u32 letter  # the last of that text
    double weight

ctypedef Place* Places
ctypedef Group* Groups


cdef class Seeds:
    cdef Buffer places, order, spare, found, stack, slots
    cdef isize limit, max_length, max_size
    cdef double least, bar
    cdef int read(self, pieces, bytes barred) except -1
    cdef int visit(self, Group group, isize size) except -1
    cdef int divide(self, Group group) except -1
    cdef int cull(self) except -1
