# One step of the backward pass over a Unigram lattice, which sampling and training share.

from libc.math cimport expf, logf

from tokenry.native.types cimport i32, isize, u32

cdef struct Edge:  # a token that starts at some place
    i32 id
    u32 length
    double weight

ctypedef Edge* Edges


cdef inline double weigh(Edge* edges, isize count, const double* rest) noexcept nogil:
    # Turns the weights of the edges that leave one place from scores into the chance of each.
    # `rest[n]` is the log of the summed probability of all paths from `n` places further on to the
    # end, and the result is the same for this place.
    cdef double top = edges[0].weight + rest[edges[0].length], total = 0
    cdef isize at
    if count == 1:
        edges[0].weight = 1
        return top
    for at in range(count):
        edges[at].weight += rest[edges[at].length]
        top = max(top, edges[at].weight)
    for at in range(count):
        edges[at].weight = expf(max(edges[at].weight - top, -80.0))
        total += edges[at].weight
    for at in range(count):
        edges[at].weight *= 1 / total
    return top + logf(total)
