"""Morphemes: a word's root and affixes, found and joined by a table for each language."""

from collections.abc import Iterable
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from tokenry.errors import ArgumentError, ArgumentTypeError
from tokenry.text.morphology import joining, tables
from tokenry.text.morphology.analyser import Analyser, Part
from tokenry.text.morphology.grammar import ROOT, Grammar

MOST_JOINED = 100  # morphemes
_IN_LEMMA = ("prefix", ROOT, "suffix")


class Morpheme(NamedTuple):
    """`text` is the dictionary form, and `word[start:end]` is how the word writes it."""

    text: str
    label: str
    start: int
    end: int


class Lemma(NamedTuple):
    """A word's dictionary form, and the features of Universal Dependencies that it inflects."""

    text: str
    features: dict[str, str]


def morphemes(word: str, language: str = "en") -> list[Morpheme]:
    """The root and affixes of one word, in order. Their spans join up to the word.

    >>> [morpheme.text for morpheme in morphemes("மரங்களை", language="ta")]
    ['மரம்', 'கள்', 'ஐ']
    >>> morphemes("unhappiness")[1]
    Morpheme(text='happy', label='root', start=2, end=7)
    """
    return [Morpheme(p.text, p.entry.label, p.start, p.end) for p in _parts(word, language)]


def lemmatize(word: str, language: str = "en") -> Lemma:
    """One word without its inflections, and what they say.

    >>> lemmatize("மரங்களை", language="ta")
    Lemma(text='மரம்', features={'Case': 'Acc', 'Number': 'Plur'})
    """
    parts = _parts(word, language)
    stem = [*takewhile(lambda part: part.entry.label in _IN_LEMMA, parts)]
    if len(stem) > 1:
        *before, last = stem
        text = analyser(language).grammar.read(word[: before[-1].end])[0] + last.text
    else:
        text = stem[0].text if stem else word
    pairs = (pair.split("=") for part in parts for pair in part.entry.features.split("|") if pair)
    return Lemma(text, dict(sorted(dict(pairs).items())))


def join_morphemes(parts: Iterable[str | Morpheme], language: str = "en") -> str:
    """The word that morphemes or words make together, with the sound changes at the joins.

    >>> join_morphemes(["மரம்", "வேர்"], language="ta")
    'மரவேர்'
    """
    grammar = analyser(language).grammar
    if isinstance(parts, str | Morpheme) or not isinstance(parts, Iterable):
        raise ArgumentTypeError(f"give a list of morphemes, not {parts!r:.60}")
    given = [(p.text, p.label) if isinstance(p, Morpheme) else (_word(p), None) for p in parts]
    if len(given) > MOST_JOINED:
        raise ArgumentError(f"a word has at most {MOST_JOINED} morphemes; join one at a time")
    given = [(text, label) for text, label in given if text]
    if len(given) < 2:
        return "".join(text for text, _ in given)
    return joining.join(grammar, joining.identify(grammar, given))


def analyser(language: str) -> Analyser:
    """The analyser for a code such as `ta` or `ta-IN`."""
    code = str(language).lower().replace("_", "-").partition("-")[0]
    if code not in tables.LANGUAGES:
        raise ArgumentError(
            f"morphemes are known for {' and '.join(tables.LANGUAGES)}, not for {language!r:.60}"
        )
    return _shipped(code)


@cache
def _shipped(code: str) -> Analyser:
    return Analyser(Grammar(tables.read(code), tables.read_induced(code)))


def _parts(word: str, language: str) -> tuple[Part, ...]:
    parts = analyser(language).parts
    return parts(word) if _word(word) else ()


def _word(word: str) -> str:
    if not isinstance(word, str):
        raise ArgumentTypeError(f"a word must be a str, not {type(word).__name__}")
    if word and word.split() != [word]:
        raise ArgumentError(f"{word!r:.60} is not one word; divide a text with tokenry.words first")
    return word
