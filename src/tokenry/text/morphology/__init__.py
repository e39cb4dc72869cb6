"""Morphemes: a word's root and affixes, found and joined by a table for each language."""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import takewhile
from typing import Any, NamedTuple, TypeVar

from tokenry.errors import ArgumentError, ArgumentTypeError
from tokenry.text.languages import language_code
from tokenry.text.morphology import joining, tables
from tokenry.text.morphology.analyser import LONGEST, Analyser
from tokenry.text.morphology.grammar import ROOT, Grammar
from tokenry.text.output import require_str

T = TypeVar("T")
Analyse = Callable[[str, str | None], T]

MOST_JOINED = 100  # morphemes
REMEMBERED = 1 << 15  # words
_WORD = re.compile(r"\S+")
_TAMIL = re.compile("[\u0b80-\u0bff]")
_IN_LEMMA = ("prefix", ROOT, "suffix")


class Morpheme(NamedTuple):
    """A root or an affix of a word.

    `text` is its dictionary form, and `word[start:end]` is how the word writes it. `label` is
    "root", "prefix", "plural" and so on.
    """

    text: str
    label: str
    start: int
    end: int


class Lemma(NamedTuple):
    """A word's dictionary form, and the Universal Dependencies features that its affixes mark."""

    text: str
    features: dict[str, str]


def morphemes(word: str, language: str | None = None) -> list[Morpheme]:
    """The root and affixes of one word, in order. Their spans join up to the word.

    Spaces, as in `ice creams`, divide words and belong to no morpheme. Without a `language`,
    a word in Tamil script is Tamil, and any other is English.

    >>> [morpheme.text for morpheme in morphemes("மரங்களை", language="ta")]
    ['மரம்', 'கள்', 'ஐ']
    >>> morphemes("unhappiness")[1]
    Morpheme(text='happy', label='root', start=2, end=7)
    """
    return list(_remembered(_morphemes, word, language))


def _morphemes(word: str, language: str | None) -> list[Morpheme]:
    require_str(word)
    parts = _analyser_for(word, language).parts
    return [
        Morpheme(text, entry.label, found.start() + start, found.start() + end)
        for found in _WORD.finditer(word)
        for entry, text, start, end in parts(found[0])
    ]


def lemmatize(word: str, language: str | None = None) -> Lemma:
    """One word without its inflections, and what they say.

    >>> lemmatize("மரங்களை", language="ta")
    Lemma(text='மரம்', features={'Case': 'Acc', 'Number': 'Plur'})
    """
    text, features = _remembered(_lemma, word, language)
    return Lemma(text, features.copy())


def _lemma(word: str, language: str | None) -> Lemma:
    found = _analyser_for(_word(word), language)
    parts = found.parts(word)
    stem = [*takewhile(lambda part: part.entry.label in _IN_LEMMA, parts)]
    if len(stem) > 1:
        *before, last = stem
        text = found.grammar.read(word[: before[-1].end])[0] + last.text
    else:
        text = stem[0].text if stem else word
    pairs = (pair.split("=") for part in parts for pair in part.entry.features.split("|") if pair)
    return Lemma(text, dict(sorted(dict(pairs).items())))


def join_morphemes(parts: Iterable[str | Morpheme], language: str | None = None) -> str:
    """The word that morphemes or words make together, with the sound changes at the joins.

    >>> join_morphemes(["மரம்", "வேர்"], language="ta")
    'மரவேர்'
    """
    if isinstance(parts, str | Morpheme) or not isinstance(parts, Iterable):
        raise ArgumentTypeError(f"give a list of morphemes, not {parts!r:.60}")
    given = [(p.text, p.label) if isinstance(p, Morpheme) else (_word(p), "") for p in parts]
    if len(given) > MOST_JOINED:
        raise ArgumentError(f"a word has at most {MOST_JOINED} morphemes; join one at a time")
    given = [(text, label) for text, label in given if text]
    typed = "".join(text for text, _ in given)
    grammar = _analyser_for(typed, language).grammar
    if len(given) < 2:
        return typed
    word = joining.join(grammar, joining.identify(grammar, given))
    return word if grammar.tamil else _recased(word, typed, grammar)


def analyser(language: str) -> Analyser:
    """The analyser for a code such as `ta` or `ta-IN`."""
    code = language if language in tables.LANGUAGES else language_code(language)
    if code not in tables.LANGUAGES:
        raise ArgumentError(
            f"morphemes are known for {' and '.join(tables.LANGUAGES)}, not for {language!r:.60}"
        )
    return _shipped(code)


def _remembered(analyse: Analyse[T], word: str, language: str | None) -> T:
    """The result of `analyse`, from a cache since words recur. The caller must copy it."""
    if type(word) is str and len(word) <= LONGEST and (language is None or type(language) is str):
        return _recent(analyse, word, language)
    return analyse(word, language)


@lru_cache(REMEMBERED)
def _recent(analyse: Analyse[Any], word: str, language: str | None) -> Any:
    return analyse(word, language)


def _analyser_for(word: str, language: str | None) -> Analyser:
    if language is None:
        return _shipped("ta" if _TAMIL.search(word) else "en")
    return analyser(language)


@cache
def _shipped(code: str) -> Analyser:
    return Analyser(Grammar(tables.read(code), tables.read_induced(code)))


def _recased(word: str, typed: str, grammar: Grammar) -> str:
    """A joined word, with the capitals that were typed in the start that joining left as it was."""
    same = len([*takewhile(bool, map(str.__eq__, word, grammar.read(typed)[0]))])
    return typed[:same] + word[same:]


def _word(word: str) -> str:
    require_str(word)
    if word and word.split() != [word]:
        raise ArgumentError(f"{word!r:.60} is not one word; divide a text with tokenry.words first")
    return word
