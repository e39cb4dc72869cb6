"""Splits text into words, in a language and a style."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack, cast, get_args

from tokenry.errors import ArgumentError, ArgumentTypeError, Option
from tokenry.native.sharing import lasting, pooled_cache
from tokenry.text.languages import language_code
from tokenry.text.word import SPANS, TEXTS, WORDS, Split, Word
from tokenry.text.words import splits
from tokenry.text.words.lexers import lexer_for

if TYPE_CHECKING:
    from tokenry.text.boundaries.model import BoundaryModel
    from tokenry.text.multiwords import Expression
    from tokenry.text.unspaced import Dictionary
    from tokenry.text.words.table import Source

Style = Literal["ud", "treebank", "social", "speech", "unicode", "whitespace"]
STYLES: tuple[Style, ...] = get_args(Style)

_WITHOUT_RULES = ("unicode", "whitespace")
_DROPPED_BY = {
    "punctuation": "drop_punctuation",
    "filler": "drop_disfluencies",
    "fragment": "drop_disfluencies",
}


class WordOptions(TypedDict, total=False):
    """The keywords of `WordSplitter`, which describes them."""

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
    """Splits texts into words, with a language, a style and options that are prepared once.

    `language` is a code such as "de". `style` is "ud" (Universal Dependencies), "treebank" (as in
    NLTK), "social", "speech", "unicode" (UAX #29) or "whitespace". Threads may share a splitter.
    Calling it gives its `words`, so it serves wherever a function of a text is wanted.

    - `keep_clitics` keeps `don't` whole, and `keep_hyphens` keeps `well-known` whole.
    - `drop_punctuation` leaves out punctuation. `drop_disfluencies` leaves out the fillers and
      fragments of the speech style.
    - `pattern` takes the place of a style. The words are its matches.
    - `multiwords` are expressions that each become one token.
    - `rules` are a TOML file or a dict, which adds to the language's table.
    - `dictionary` has words that stay whole.
    - `model` divides the scripts without spaces, in place of the shipped models.

    >>> WordSplitter(multiwords=["post office"], drop_punctuation=True).words("The Post Office!")
    ['The', 'Post Office']
    """

    def __init__(
        self, language: str | None = "en", style: Style = "ud", **options: Unpack[WordOptions]
    ) -> None:
        self.language, self.style = language_code(language), style
        given: dict[str, Any] = {
            name: list(value) if isinstance(value, Iterator) else value  # to be read again
            for name, value in options.items()
            if value is not None and value is not False
        }
        _check(style, options.keys(), given.keys())
        self._options = cast(WordOptions, given)
        self._split = _assemble(self.language, style, self._options)

    def __reduce__(self) -> tuple[Callable[..., WordSplitter], tuple[str | None, Style]]:
        return partial(WordSplitter, **self._options), (self.language, self.style)

    def words(self, text: str) -> list[str]:
        """The words and punctuation of a text."""
        return self._split(text, TEXTS)

    __call__ = words

    def spans(self, text: str) -> list[tuple[int, int]]:
        """The start and end of each of a text's `words`, in code points."""
        return self._split(text, SPANS)

    def tokens(self, text: str) -> list[Word]:
        """Each of a text's `words`, with its span and its kind."""
        return self._split(text, WORDS)


def _check(style: Style, named: Set[str], given: Set[str]) -> None:
    """Refuse unknown and conflicting options. `given` are the `named` ones that are turned on."""
    if unknown := sorted(named - WordOptions.__optional_keys__):
        known = ", ".join(WordOptions.__annotations__)
        raise ArgumentTypeError(f"there is no option {unknown[0]!r}; the options are {known}")
    if style not in STYLES:
        raise ArgumentError(
            Option("style"), f" must be one of {', '.join(STYLES)}; not {style!r:.60}"
        )
    if "drop_disfluencies" in given and style != "speech":
        raise ArgumentError(
            Option("drop_disfluencies"),
            " needs ",
            Option("style", "speech"),
            ", the only style that finds them",
        )
    if "pattern" in given and style != "ud":
        raise ArgumentError(
            Option("pattern"), " takes the place of ", Option("style"), "; give only one of them"
        )
    idle = sorted(given & {"keep_clitics", "keep_hyphens", "rules", "dictionary", "model"})
    if idle and ("pattern" in given or style in _WITHOUT_RULES):
        subject = "a pattern" if "pattern" in given else f"the {style} style"
        raise ArgumentError(
            f"{subject} has no rules for ", Option(idle[0]), " to change; leave one out"
        )


def _assemble(language: str | None, style: Style, options: WordOptions) -> Split:
    dropped = frozenset(kind for kind, option in _DROPPED_BY.items() if options.get(option))
    multiwords = options.get("multiwords")
    if "pattern" in options or style in _WITHOUT_RULES:
        split = _without_rules(style, options.get("pattern"))
    else:
        kept = filter(options.get, ["keep_clitics", "keep_hyphens"])
        # The lexer drops tokens faster, where no later step needs them.
        early = dropped if multiwords is None and style != "treebank" else frozenset()
        dropped -= early
        lexer = lexer_for(language, frozenset([style, *kept]), early, options.get("rules"))
        split = splits.by_rules(lexer, language, options.get("dictionary"), options.get("model"))
    if multiwords is not None:
        split = splits.with_multiwords(split, multiwords, "pattern" in options)
    return splits.without(split, dropped) if dropped else split


def _without_rules(style: Style, pattern: str | re.Pattern[str] | None) -> Split:
    if pattern is not None:
        from tokenry.text.words.custom import by_pattern

        return by_pattern(pattern)
    from tokenry.text.words import standard

    return standard.unicode_words() if style == "unicode" else standard.between_spaces


@pooled_cache(16)
def _remembered(language: str | None, style: Style, **options: Any) -> Split:
    return WordSplitter(language, style, **options)._split


def _prepared(language: str | None, style: Style, options: Mapping[str, Any]) -> Split:
    """The split for some arguments. One with a list or a file, which may change, is not cached."""
    try:
        if not options:
            return _remembered(language, style)
        if options.keys().isdisjoint(("multiwords", "rules", "dictionary")):
            return _remembered(language, style, **options)
    except TypeError:  # an argument is wrong, perhaps unhashable: the splitter will say which
        pass
    return WordSplitter(language, style, **options)._split


def words(
    text: str, language: str | None = "en", style: Style = "ud", **options: Unpack[WordOptions]
) -> list[str]:
    """The words and punctuation of `text`. The options are those of `WordSplitter`.

    >>> words("Let's go to the picnic.")
    ['Let', "'s", 'go', 'to', 'the', 'picnic', '.']
    """
    return _prepared(language, style, options)(text, TEXTS)


def word_spans(
    text: str, language: str | None = "en", style: Style = "ud", **options: Unpack[WordOptions]
) -> list[tuple[int, int]]:
    """The (start, end) of each of `words(text, ...)`, in code points.

    >>> word_spans("don't!")
    [(0, 2), (2, 5), (5, 6)]
    """
    return _prepared(language, style, options)(text, SPANS)


def word_tokens(
    text: str, language: str | None = "en", style: Style = "ud", **options: Unpack[WordOptions]
) -> list[Word]:
    """Each of `words(text, ...)`, with its span and its kind.

    >>> word_tokens("#NLP")
    [Word(text='#NLP', start=0, end=4, kind='hashtag')]
    """
    return _prepared(language, style, options)(text, WORDS)


lasting(words, word_spans, word_tokens)
