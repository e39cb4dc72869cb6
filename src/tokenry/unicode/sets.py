"""Sets of code points, held as ranges, and their algebra."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import chain

# Sorted and inclusive; no two ranges touch, so equal sets are equal tuples.
Ranges = tuple[tuple[int, int], ...]

CODE_POINTS = 0x110000
EVERYTHING: Ranges = ((0, CODE_POINTS - 1),)


def union(*sets: Iterable[tuple[int, int]]) -> Ranges:
    merged: list[tuple[int, int]] = []
    reach = -2
    for low, high in sorted(chain(*sets)):
        if low > reach + 1:
            merged.append((low, high))
            reach = high
        elif high > reach:
            merged[-1] = (merged[-1][0], high)
            reach = high
    return tuple(merged)


def complement(ranges: Ranges) -> Ranges:
    starts = [0, *(high + 1 for _, high in ranges)]
    stops = [*(low for low, _ in ranges), CODE_POINTS]
    return tuple((low, stop - 1) for low, stop in zip(starts, stops, strict=True) if low < stop)


def difference(left: Ranges, right: Ranges) -> Ranges:
    return complement(union(complement(left), right))


def intersection(left: Ranges, right: Ranges) -> Ranges:
    return difference(left, complement(right))


def contains(ranges: Ranges, code_point: int) -> bool:
    later = bisect_left(ranges, (code_point + 1,))
    return later > 0 and code_point <= ranges[later - 1][1]


def ranges_of(characters: Iterable[str]) -> Ranges:
    """The set of these characters.

    >>> ranges_of("cabx")
    ((97, 99), (120, 120))
    """
    return union((point, point) for point in map(ord, characters))
