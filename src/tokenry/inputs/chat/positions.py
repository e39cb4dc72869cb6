"""Finds the ids that lie at some place in a rendered chat."""

from bisect import bisect_left, bisect_right
from itertools import accumulate

from tokenry.inputs.chat.placeholders import WIDTH, Hidden


class Positions:
    """`offsets` has the start and the end of each id in a hidden text.

    That text is the chat's from the place `cut` on. Any place before that counts as the cut.
    """

    def __init__(self, hidden: Hidden, offsets: memoryview, cut: int) -> None:
        self._text, self._cut, self._token_ends = hidden.text, cut, hidden.ends
        self._gains = [0, *accumulate([WIDTH - len(token) for token in hidden.tokens])]
        self._starts, self._ends = offsets[::2], offsets[1::2]

    def through(self, place: int) -> int:
        """How many ids start before a place."""
        return bisect_left(self._starts, self._in_hidden(place))

    def before(self, place: int) -> int:
        """The same, less any that reach past the place with more than white space."""
        place = self._in_hidden(place)
        count = bisect_left(self._starts, place)
        while count and self._text[place : self._ends[count - 1]].strip():
            count -= 1
        return count

    def _in_hidden(self, place: int) -> int:
        place = max(place - self._cut, 0)
        return place + self._gains[bisect_right(self._token_ends, place)]
