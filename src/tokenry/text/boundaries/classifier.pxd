from tokenry.native.buffer cimport Buffer
from tokenry.native.hashing cimport mix
from tokenry.native.types cimport isize, u32, u64

cdef enum:
    MOST_FEATURES = 48
    UNIT = 32  # a score of this much multiplies the odds by e

cdef struct Features:
    int count
    int prior  # the score before any weight is added
    u64 hashes[MOST_FEATURES]

cdef struct Example:
    int count, prior
    bint answer
    u32 slots[MOST_FEATURES]

ctypedef Features* Featuresp


cdef class Classifier:
    cdef bytes memory
    cdef const signed char* weights
    cdef int shift
    cdef int score(self, Features* features, isize place) except? -1 nogil


cdef inline u64 pair(u64 first, u64 second) noexcept nogil:
    cdef u64 value = mix(first + 1)
    return (value ^ value >> 29) + second


cdef inline void add(Features* features, u64 value) noexcept nogil:
    # A feature's place in the list is its name, so each place always holds the same kind.
    features.hashes[features.count] = mix(pair(value, features.count))
    features.count += 1
