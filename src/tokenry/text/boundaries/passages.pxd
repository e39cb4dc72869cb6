from tokenry.native.types cimport isize

cdef struct Passage:
    isize start, end
    isize han, kana  # how many letters of each
    int family
