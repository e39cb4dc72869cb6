"""The ways to find tokens. Each is a function of a text and a form: TEXTS, SPANS or WORDS."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable
from functools import cache
from typing import TYPE_CHECKING, Any, Protocol

from tokenry.text.matches import require_str
from tokenry.text.multiwords import Expression, Multiwords
from tokenry.text.words.scanner import Scanner
from tokenry.text.words.scanners import kind_of
from tokenry.text.words.word import SPANS, TEXTS, WORDS, Word

if TYPE_CHECKING:
    from tokenry.text.boundaries.model import BoundaryModel
    from tokenry.text.unspaced import Dictionary

Split = Callable[[str, int], list[Any]]

_BLANK_LINE = re.compile(r"\n\s*\n")


class Finder(Protocol):
    def texts(self, text: str) -> list[str]: ...
    def spans(self, text: str) -> list[tuple[int, int]]: ...


def by_rules(
    scanner: Scanner,
    language: str | None,
    words: Dictionary | Iterable[str] | None,
    model: BoundaryModel | None,
) -> Split:
    """The learned model divides unspaced scripts, and the rules all the rest."""
    dictionary = None
    if words is not None:
        from tokenry.text.unspaced import Dictionary

        dictionary = words if isinstance(words, Dictionary) else Dictionary(words)
    lex = scanner.split

    def split(text: str, form: int) -> list[Any]:
        if type(text) is not str:
            require_str(text)
            text = str.__str__(text)
        if dictionary is None and text.isascii():
            return lex(text, None, form)
        return lex(text, _split_runs()(text, language, dictionary, model), form)

    return split


@cache
def _split_runs() -> Callable[..., bytes | None]:
    from tokenry.text.unspaced import split_runs

    return split_runs


def by_matches(finder: Finder) -> Split:
    def split(text: str, form: int) -> list[Any]:
        require_str(text)
        if form == TEXTS:
            return finder.texts(text)
        spans = finder.spans(text)
        if form == SPANS:
            return spans
        return [Word(token := text[start:end], start, end, kind_of(token)) for start, end in spans]

    return split


def with_kinds(split: Split) -> Split:
    """Tell apart the tokens that the rules all call words."""

    def named(text: str, form: int) -> list[Any]:
        found = split(text, form)
        if form != WORDS:
            return found
        return [
            word if word.kind != "word" else word._replace(kind=kind_of(word.text))
            for word in found
        ]

    return named


def with_multiwords(split: Split, expressions: Iterable[Expression]) -> Split:
    multiwords = Multiwords(expressions, lambda text: split(text, TEXTS))

    def joined(text: str, form: int) -> list[Any]:
        words: list[Word] = split(text, WORDS)
        merged: list[Word] = []
        done = 0
        for first, stop in multiwords.find([word.text for word in words]):
            start, end = words[first].start, words[stop - 1].end
            if not _BLANK_LINE.search(text, start, end):
                merged += [*words[done:first], Word(text[start:end], start, end, "multiword")]
                done = stop
        return _in_form(merged + words[done:], form)

    return joined


def without(split: Split, kinds: Collection[str]) -> Split:
    return lambda text, form: _in_form([w for w in split(text, WORDS) if w.kind not in kinds], form)


def _in_form(words: list[Word], form: int) -> list[Any]:
    if form == TEXTS:
        return [word.text for word in words]
    return [word[1:3] for word in words] if form == SPANS else words
