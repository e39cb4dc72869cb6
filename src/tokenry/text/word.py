"""A token with its span and kind, and the forms in which tokens are returned."""

from collections.abc import Callable
from typing import Any, NamedTuple

# What a split gives for each token: its text, its span, or a `Word`.
TEXTS, SPANS, WORDS = range(3)
Split = Callable[[str, int], list[Any]]  # of a text and a form


class Word(NamedTuple):
    """`text` is the original's `[start:end]`. `kind` is "word", "number", "url" and so on."""

    text: str
    start: int
    end: int
    kind: str
