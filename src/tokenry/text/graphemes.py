"""Graphemes: what a reader takes for one character (UAX #29, Unicode 17)."""

import re
from functools import cache
from itertools import pairwise

from tokenry.engine import patterns
from tokenry.errors import ArgumentError
from tokenry.text.matches import Finder

_TAMIL_CONJUNCT = re.compile("க்(?=ஷ)|[ஸஶ]்(?=ரீ)")  # the first of its two graphemes


@cache
def _finder() -> Finder:
    return Finder(patterns.graphemes())


def graphemes(text: str, language: str | None = None) -> list[str]:
    """The extended grapheme clusters of `text`, which join up to it.

    With `language="ta"` they are Tamil's letters, of which க்ஷ and ஸ்ரீ are one each.

    >>> graphemes("தமிழ்")
    ['த', 'மி', 'ழ்']
    """
    if language is None:
        return _finder().texts(text)
    return [text[start:end] for start, end in grapheme_spans(text, language)]


def grapheme_spans(text: str, language: str | None = None) -> list[tuple[int, int]]:
    """The (start, end) of each of `graphemes(text, language)`, in code points."""
    spans = _finder().spans(text)
    if language is not None and _is_tamil(language):
        inside = {found.end() for found in _TAMIL_CONJUNCT.finditer(text)}
        if inside:
            return [*pairwise([0, *(end for _, end in spans if end not in inside)])]
    return spans


def _is_tamil(language: str) -> bool:
    if not (found := re.fullmatch(r"(?i)([a-z]{2})([-_]\w+)*", str(language))):
        raise ArgumentError(f"language takes a two-letter code such as 'ta', not {language!r:.60}")
    return found[1].lower() == "ta"
