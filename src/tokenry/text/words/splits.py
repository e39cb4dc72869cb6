"""Builds the `Split` functions that a `WordSplitter` runs, each option wrapping the last."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable
from functools import cache
from typing import TYPE_CHECKING, Any

from tokenry.native.sharing import uncounted
from tokenry.text.output import from_spans, locate, require_str
from tokenry.text.word import SPANS, TEXTS, WORDS, Split
from tokenry.text.words.cache import CachedLexer

if TYPE_CHECKING:
    from tokenry.text.boundaries.model import BoundaryModel
    from tokenry.text.multiwords import Expression
    from tokenry.text.unspaced import Dictionary


def by_rules(
    lexer: CachedLexer,
    language: str | None,
    words: Dictionary | Iterable[str] | None,
    model: BoundaryModel | None,
) -> Split:
    """The split in which a model divides the scripts without spaces, and rules divide the rest."""
    dictionary = None
    if words is not None:
        from tokenry.text.unspaced import Dictionary

        dictionary = words if isinstance(words, Dictionary) else Dictionary(words)
    lex = uncounted(lexer.split)

    def split(text: str, form: int) -> list[Any]:
        if type(text) is not str:
            require_str(text)
            text = str.__str__(text)
        if dictionary is None and text.isascii():
            return lex(text, None, form)
        return lex(text, _split_runs()(text, language, dictionary, model), form)

    return split


@cache
def _split_runs() -> Callable[..., bytearray | None]:
    """Import the models' code only once a text that is not ASCII needs it."""
    from tokenry.text.unspaced import split_runs

    return split_runs


def with_multiwords(split: Split, expressions: Iterable[Expression], skips: bool) -> Split:
    """A split that joins the tokens of each expression into one.

    `skips` says that `split` may leave out more than white space, as a pattern does.
    """
    from tokenry.text.multiwords import Multiwords

    multiwords = Multiwords(expressions, lambda text: split(text, TEXTS))
    blank_line = re.compile(r"\n\s*\n")

    def joined(text: str, form: int) -> list[Any]:
        tokens = split(text, TEXTS)
        found = tokens if form == TEXTS else split(text, form)
        if not (ranges := list(multiwords.find(tokens))):
            return found
        starts = [span[0] for span in split(text, SPANS)] if skips else locate(text, tokens)
        merged: list[Any] = []
        done = 0
        for first, stop in ranges:
            start, end = starts[first], starts[stop - 1] + len(tokens[stop - 1])
            if not blank_line.search(text, start, end):
                merged += found[done:first]
                merged += from_spans(text, [(start, end)], form, "multiword")
                done = stop
        return merged + found[done:]

    return joined


def without(split: Split, kinds: Collection[str]) -> Split:
    """A split that leaves out the tokens of some kinds."""

    def kept(text: str, form: int) -> list[Any]:
        words = [word for word in split(text, WORDS) if word.kind not in kinds]
        if form == WORDS:
            return words
        return [word.text if form == TEXTS else word[1:3] for word in words]

    return kept
