"""A token with its span and kind, and the forms in which tokens are returned."""

from collections.abc import Callable
from typing import Any, NamedTuple

# What a split gives for each token: its text, its span, or a `Word`.
TEXTS, SPANS, WORDS = range(3)
Split = Callable[[str, int], list[Any]]  # takes a text and one of those forms


class Word(NamedTuple):
    """A word or a sign in a text, as `word_tokens` gives it.

    `text` is the span `start:end` of the whole, in code points. `kind` is "word", "number",
    "punctuation", "url" and so on.
    """

    text: str
    start: int
    end: int
    kind: str
