"""Splits text into words, in a language and a style."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, TypedDict, Unpack, get_args

from tokenry.errors import ArgumentError
from tokenry.text.words import sources
from tokenry.text.words.scanners import language_code, scanner_for
from tokenry.text.words.table import Source
from tokenry.text.words.word import SPANS, TEXTS, WORDS, Word

if TYPE_CHECKING:
    from tokenry.text.boundaries.model import BoundaryModel
    from tokenry.text.multiwords import Expression
    from tokenry.text.unspaced import Dictionary

Style = Literal["ud", "treebank", "social", "speech", "unicode", "whitespace"]
STYLES: tuple[Style, ...] = get_args(Style)
DISFLUENCIES = ["filler", "fragment"]


class Options(TypedDict, total=False):
    """The keywords of `WordSplitter`."""

    pattern: str | re.Pattern[str] | None
    keep_clitics: bool
    keep_hyphens: bool
    drop_punctuation: bool
    drop_disfluencies: bool
    multiwords: Iterable[Expression] | None
    rules: Source | None
    dictionary: Dictionary | Iterable[str] | None
    model: BoundaryModel | None


class WordSplitter:
    """A language, a style and options, prepared once for many texts. Threads may share one.

    `pattern` takes the style's place: the words are its matches. `rules` is a TOML file or a dict
    that adds to the language's table. The words of `dictionary` stay whole, and `model` divides
    unspaced scripts in place of the shipped ones. Each of `multiwords` becomes one token.
    """

    def __init__(
        self,
        language: str | None = "en",
        style: Style = "ud",
        *,
        pattern: str | re.Pattern[str] | None = None,
        keep_clitics: bool = False,
        keep_hyphens: bool = False,
        drop_punctuation: bool = False,
        drop_disfluencies: bool = False,
        multiwords: Iterable[Expression] | None = None,
        rules: Source | None = None,
        dictionary: Dictionary | Iterable[str] | None = None,
        model: BoundaryModel | None = None,
    ) -> None:
        if style not in STYLES:
            raise ArgumentError(f"style must be one of {', '.join(STYLES)}; not {style!r:.60}")
        if drop_disfluencies and style != "speech":
            raise ArgumentError("only the speech style finds disfluencies to drop; choose it too")
        if pattern is not None and style != "ud":
            raise ArgumentError("a pattern takes the place of a style; give only one of them")
        self.language = language = language_code(language)
        dropped = frozenset(["punctuation"] * drop_punctuation + DISFLUENCIES * drop_disfluencies)
        if pattern is None and style not in ("unicode", "whitespace"):
            kept = ["keep_clitics"] * keep_clitics + ["keep_hyphens"] * keep_hyphens
            # The scanner drops tokens faster, where no later step needs them.
            early = dropped if multiwords is None and style != "treebank" else frozenset()
            scanner = scanner_for(language, frozenset([style, *kept]), early, rules)
            split = sources.by_rules(scanner, language, dictionary, model)
            split = sources.with_kinds(split) if style == "treebank" else split
            dropped -= early
        elif keep_clitics or keep_hyphens or any(x is not None for x in (rules, dictionary, model)):
            raise ArgumentError(
                f"{'a pattern' if style == 'ud' else f'the {style} style'} has no rules to change; "
                "leave out rules, dictionary, model and the options to keep words whole"
            )
        else:
            split = sources.by_matches(_finder(style, pattern))
        if multiwords is not None:
            split = sources.with_multiwords(split, multiwords)
        self._split = sources.without(split, dropped) if dropped else split

    def words(self, text: str) -> list[str]:
        return self._split(text, TEXTS)

    def spans(self, text: str) -> list[tuple[int, int]]:
        return self._split(text, SPANS)

    def tokens(self, text: str) -> list[Word]:
        return self._split(text, WORDS)


def _finder(style: Style, pattern: str | re.Pattern[str] | None) -> sources.Finder:
    if pattern is not None:
        from tokenry.text.words.custom import PatternFinder

        return PatternFinder(pattern)
    from tokenry.text.words import standard

    return standard.unicode_words() if style == "unicode" else standard.between_spaces()


_remembered = lru_cache(maxsize=16)(WordSplitter)


def _prepared(language: str | None, style: Style, options: Options) -> sources.Split:
    """A list or a file may change between calls, so a splitter that has one is made afresh."""
    try:
        if not options:
            return _remembered(language, style)._split
        if options.keys().isdisjoint(("multiwords", "rules", "dictionary")):
            return _remembered(language, style, **options)._split
    except TypeError:  # an argument is wrong, perhaps unhashable: the splitter will say which
        pass
    return WordSplitter(language, style, **options)._split


def words(
    text: str, language: str | None = "en", style: Style = "ud", **options: Unpack[Options]
) -> list[str]:
    """The words and punctuation of `text`. The options are those of `WordSplitter`.

    >>> words("Let's go to the picnic.")
    ['Let', "'s", 'go', 'to', 'the', 'picnic', '.']
    """
    return _prepared(language, style, options)(text, TEXTS)


def word_spans(
    text: str, language: str | None = "en", style: Style = "ud", **options: Unpack[Options]
) -> list[tuple[int, int]]:
    """The (start, end) of each of `words(text, ...)`, in code points.

    >>> word_spans("don't!")
    [(0, 2), (2, 5), (5, 6)]
    """
    return _prepared(language, style, options)(text, SPANS)


def word_tokens(
    text: str, language: str | None = "en", style: Style = "ud", **options: Unpack[Options]
) -> list[Word]:
    """Each of `words(text, ...)`, with its span and its kind.

    >>> word_tokens("#NLP")
    [Word(text='#NLP', start=0, end=4, kind='hashtag')]
    """
    return _prepared(language, style, options)(text, WORDS)
