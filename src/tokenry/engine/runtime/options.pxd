from tokenry.native.buffer cimport Buffer


cdef class CallOptions:
    cdef readonly bint add_special_tokens, skip_unknown
    cdef readonly bytes permissions
    cdef Buffer before, after  # ids around each document in place of the template's, or None


cdef class SpecialTokens:
    cdef dict special
    cdef bytes barred, allowed
    cdef CallOptions with_template, without_template
    cdef tuple last
    cpdef CallOptions options(self, add_special_tokens, allow_special, on_unknown)
