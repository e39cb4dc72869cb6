"""Finds the ids that lie at some place in a rendered chat. It is compiled, for each turn asks."""

from bisect import bisect_right

import cython
from cython.cimports.tokenry.native.types import i32, i64, isize

from tokenry.inputs.chat.placeholders import WIDTH, Hidden


@cython.final
@cython.cclass
class Positions:
    """`offsets` has the start and the end of each id in a hidden text.

    That text is the chat's from the place `cut` on. Any place before that counts as the cut.
    """

    text: str
    cut: isize
    offsets: i64[::1]
    token_ends: list[int]
    gains: list[int]  # how much longer the hidden text is, after each placeholder

    def __init__(self, hidden: Hidden, offsets: memoryview, cut: isize) -> None:
        self.text, self.cut, self.token_ends = hidden.text, cut, hidden.ends
        self.offsets, self.gains = offsets, [0]
        for token in hidden.tokens:
            self.gains.append(self.gains[-1] + WIDTH - len(token))

    def through(self, place: isize) -> isize:
        """How many ids start before a place."""
        return self.starting_before(self.in_hidden(place))

    def before(self, place: isize) -> isize:
        """The same, less any that reach past the place with more than white space."""
        place = self.in_hidden(place)
        count: isize = self.starting_before(place)
        while count and self.text[place : self.offsets[2 * count - 1]].strip():
            count -= 1
        return count

    @cython.cfunc
    def in_hidden(self, place: isize) -> isize:
        place = max(place - self.cut, 0)
        return place + self.gains[bisect_right(self.token_ends, place)]

    @cython.cfunc
    def starting_before(self, place: isize) -> isize:
        low: isize = 0
        high: isize = len(self.offsets) // 2
        while low < high:
            middle: isize = (low + high) // 2
            if self.offsets[2 * middle] < place:
                low = middle + 1
            else:
                high = middle
        return low


def flagged(ids: i32[::1], flags: bytearray) -> list[int]:
    """Those of some ids whose byte in `flags` is set. The flags may stop short of the last id."""
    return [ids[at] for at in range(len(ids)) if ids[at] < len(flags) and flags[ids[at]]]
