from tokenry.native.buffer cimport Buffer
from tokenry.native.types cimport isize, u32

cdef enum:
    END = 0x110000  # one past the last code point: the letter after each run, and any barred one
    LONGEST_RUN = 4096  # letters; a run is a piece, or a part of a longer one
    AHEAD = 12  # how many 32-bit items ahead a loop reads, to prefetch; they must fit SLACK

cdef struct Place:
    u32 letter
    float weight  # how often its piece occurs

cdef struct Group:  # the places order[first:last], at which the same text starts
    u32 first
    u32 last
    u32 length  # of that text
    u32 letter  # the last of that text
    double weight  # how often that text occurs

ctypedef Place* Places
ctypedef Group* Groups


cdef class Seeds:
    cdef Buffer places  # every letter of every run
    cdef Buffer order, spare  # the indexes of the places, sorted into groups; and room to sort them
    cdef Buffer found  # the groups whose texts are seeds, each after its prefixes
    cdef Buffer stack  # the groups that wait to be visited
    cdef Buffer slots  # by letter, its group among those that `divide` is making
    cdef isize limit, max_length, max_size
    cdef double least
    cdef double threshold  # a seed must cover more letters of the source than this
    cdef int read(self, pieces, bytes barred) except -1
    cdef int visit(self, Group group, isize size) except -1
    cdef int divide(self, Group group) except -1
    cdef int keep_best(self) except -1
