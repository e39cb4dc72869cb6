cdef enum:
    LONGEST = 7  # the most letters in a string that is counted
    LENGTHS = LONGEST + 1  # with the empty string
