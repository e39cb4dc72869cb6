from tokenry.native.buffer cimport Buffer
from tokenry.native.hashing cimport mix
from tokenry.native.types cimport isize, u32, u64

cdef enum:
    MOST_FEATURES = 48  # `add` checks no bound; a place has 37 for words, and 38 for sentences
    UNIT = 32  # a score of this much multiplies the odds by e

cdef struct Features:
    int count
    int prior  # the score before any weight is added
    u64 hashes[MOST_FEATURES]

cdef struct Example:  # a place that is kept for training
    int count, prior
    bint answer  # whether it is a boundary
    u32 slots[MOST_FEATURES]  # the index of each feature's weight

ctypedef Features* Featuresp


cdef class Classifier:
    cdef bytes memory
    cdef const signed char* weights
    cdef int shift
    cdef int score(self, Features* features, isize place) except? -1 nogil


cdef inline u64 combine(u64 first, u64 second) noexcept nogil:
    # One number for two values, in which their order matters. Adding 1 keeps 0 from mixing to 0,
    # and the shift brings the well-mixed high bits down.
    cdef u64 value = mix(first + 1)
    return (value ^ value >> 29) + second


cdef inline void add(Features* features, u64 value) noexcept nogil:
    # The hash includes the feature's index in the list, so that equal values of two features get
    # different weights. Features must therefore always be added in the same order.
    features.hashes[features.count] = mix(combine(value, features.count))
    features.count += 1


cdef inline void set_apart(Features* features) noexcept nogil:
    # Gives the features other weights than they usually have.
    cdef int n
    for n in range(features.count):
        features.hashes[n] = mix(features.hashes[n])
