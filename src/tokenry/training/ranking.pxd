from tokenry.engine.native cimport u32, u64

cdef struct Candidate:
    u64 score
    u64 tie  # the lower wins
    u32 pair

ctypedef Candidate* Candidates
