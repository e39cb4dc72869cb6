from tokenry.native.buffer cimport Buffer
from tokenry.native.types cimport isize, u32p

cdef enum:
    SHARED = 1 << 16  # ids below this have one `int` each, which takes 3 MB once all are made


cdef list listed(Buffer ids, isize start, isize end)
cdef int fill(list result, isize first, u32p values, isize count) except -1
