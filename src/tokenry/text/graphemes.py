"""Graphemes: what a reader takes for one character (UAX #29, Unicode 17)."""

from functools import cache

from tokenry.engine import patterns
from tokenry.text.matches import Finder


@cache
def _finder() -> Finder:
    return Finder(patterns.graphemes())


def graphemes(text: str) -> list[str]:
    """The extended grapheme clusters of `text`, which join up to it.

    >>> graphemes("தமிழ்")
    ['த', 'மி', 'ழ்']
    """
    return _finder().texts(text)


def grapheme_spans(text: str) -> list[tuple[int, int]]:
    """The (start, end) of each of `graphemes(text)`, in code points."""
    return _finder().spans(text)
