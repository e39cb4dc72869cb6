from tokenry.native.types cimport u32

cdef struct Candidate:  # number 0 stands for none
    double count
    float score
    u32 shorter
    u32 length
    u32 start  # one place where it occurs

ctypedef Candidate* Candidates
