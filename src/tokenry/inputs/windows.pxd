from tokenry.native.types cimport isize

cdef struct Window:  # the ids that one row takes from its sample's first text and from its second
    isize sample
    isize[2] starts  # among the ids of all the texts
    isize[2] lengths

cdef struct Extent:  # one text of a sample
    isize start  # among the ids of all the texts
    isize length
    isize size  # the most ids that a window takes from it
    isize windows  # how many it is divided into
