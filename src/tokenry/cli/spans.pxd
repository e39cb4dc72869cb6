cdef enum:
    MAX_DIGITS = 20  # of a 64-bit number
    LONGEST_CHECKED = 32  # characters; the JSON library is faster for a longer string
