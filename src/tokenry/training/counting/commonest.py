"""Finds the texts with the highest counts, in an order that depends on nothing else.

The plain version sorts them all. Here a block of texts at a time is sorted together with the best
so far, and the rest are dropped, which bounds the memory and the wait for Ctrl-C.
"""

import cython
from cython.cimports.libc.stdlib import qsort
from cython.cimports.libc.string import memcmp
from cython.cimports.tokenry.native.buffer import Buffer, push
from cython.cimports.tokenry.native.interrupts import check_signals
from cython.cimports.tokenry.native.string_table import Entries, text_of
from cython.cimports.tokenry.native.types import isize
from cython.cimports.tokenry.training.counting.commonest import Counted, Counteds
from cython.cimports.tokenry.training.counting.counts import PieceCounts

BLOCK = 1 << 17  # texts


def commonest(counts: PieceCounts, size: isize) -> dict[str, int]:
    """At most `size` of the texts, by falling count and rising code points.

    >>> from tokenry.training.counting.counts import PieceCounts
    >>> commonest(PieceCounts([("c", 1), ("b", 1), ("z", 2)]), 2)
    {'z': 2, 'b': 1}
    """
    best: Buffer = Buffer(cython.sizeof(Counted))
    full: isize = size + max(size, BLOCK)
    at: isize
    place: isize
    for at in range(counts.entries.length):
        check_signals(at)
        entry: Entries = cython.cast(Entries, counts.entries.data) + at
        one: Counteds = cython.cast(Counteds, push(best))
        one.count, one.text, one.size = entry.value, text_of(counts, entry), entry.size
        one.head = 0
        for place in range(8):
            one.head = one.head << 8 | (one.text[place] if place < one.size else 0)
        if best.length == full or at + 1 == counts.entries.length:
            qsort(best.data, best.length, best.itemsize, _compare)
            best.length = min(best.length, size)
    kept: Counteds = cython.cast(Counteds, best.data)
    return {k.text[: k.size].decode("utf-8"): k.count for k in kept[: best.length]}


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _compare(first: cython.p_const_void, second: cython.p_const_void) -> cython.int:
    """Order by falling count, and then by bytes, since UTF-8 sorts as its code points do."""
    a: Counteds = cython.cast(Counteds, first)
    b: Counteds = cython.cast(Counteds, second)
    if a.count != b.count:
        return -1 if a.count > b.count else 1
    if a.head != b.head:
        return -1 if a.head < b.head else 1
    return memcmp(a.text, b.text, min(a.size, b.size)) or (-1 if a.size < b.size else 1)
