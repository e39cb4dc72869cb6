from tokenry.native.types cimport isize

cdef struct Passage:
    isize start, end
    isize han, kana  # how many letters of each
    int family  # of its script, as a Kind; 0 if there is no passage
