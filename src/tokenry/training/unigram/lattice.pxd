from tokenry.native.types cimport u32

cdef struct Candidate:  # a token that may end up in the vocabulary; number 0 stands for none
    double count  # how often it is expected to be used
    float score  # the logarithm of its probability
    u32 shorter  # the number of the longest candidate that is a prefix of it
    u32 length
    u32 start  # one place where it occurs

ctypedef Candidate* Candidates
