"""Graphemes: what a reader takes for one character (UAX #29, Unicode 17)."""

import re
from itertools import pairwise

from tokenry.native.matcher import Matcher
from tokenry.native.sharing import lasting, pooled_cache
from tokenry.text.kept import kept
from tokenry.text.languages import language_code
from tokenry.text.matches import Finder
from tokenry.text.output import require_str
from tokenry.text.word import SPANS, TEXTS

# Matches the dot that ends a grapheme inside க்ஷ or ஸ்ரீ, each of which is one letter in Tamil.
_TAMIL_CONJUNCT = "்(?:(?<=க்)(?=ஷ)|(?<=[ஸஶ]்)(?=ரீ))"


@pooled_cache(1)
def _finder() -> Finder:
    def make() -> Matcher:
        from tokenry import patterns

        return Matcher(patterns.graphemes())

    return Finder(kept("graphemes", make))


def graphemes(text: str, language: str | None = None) -> list[str]:
    """The extended grapheme clusters of `text`, which join up to it.

    With `language="ta"` they are Tamil's letters, of which க்ஷ and ஸ்ரீ are one each.

    >>> graphemes("தமிழ்")
    ['த', 'மி', 'ழ்']
    """
    split = _finder().split
    if language is None or not (joints := _joints(text, language)):
        return split(text, TEXTS)
    found = [""]
    for start, end in pairwise([0, *joints, len(text)]):
        first, *others = split(text[start:end], TEXTS)
        found[-1] += first
        found += others
    return found


def grapheme_spans(text: str, language: str | None = None) -> list[tuple[int, int]]:
    """The (start, end) of each of `graphemes(text, language)`, in code points."""
    spans = _finder().split(text, SPANS)
    if language is None or not (joints := set(_joints(text, language))):
        return spans
    return [*pairwise([0, *(end for _, end in spans if end not in joints)])]


def _joints(text: str, language: str) -> list[int]:
    """The places where two graphemes make one letter of the language."""
    if language_code(language) != "ta":
        return []
    require_str(text)
    return [found.end() for found in re.finditer(_TAMIL_CONJUNCT, text)]


lasting(graphemes, grapheme_spans)
