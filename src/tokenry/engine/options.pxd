cdef class Options:
    cdef readonly bint add_special_tokens, skip_unknown
    cdef readonly bytes gate


cdef class Gates:
    cdef dict special
    cdef bytes barred, allowed
    cdef Options with_template, without_template
    cdef tuple last
    cpdef Options options(self, add_special_tokens, allow_special, on_unknown)
