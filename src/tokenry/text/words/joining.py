"""Turns words back into text, by deciding for each two neighbours whether a space parts them."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from operator import add
from typing import Any

import regex

from tokenry.errors import ArgumentTypeError
from tokenry.text.languages import language_code
from tokenry.text.memo import remembered
from tokenry.text.word import Word
from tokenry.text.words.quotes import quotation_marks
from tokenry.text.words.splitter import WordSplitter

_Split = Callable[[str], list[str]]

# The neighbours that a word is written against, as bits. An `enum.Flag` would double the time.
_NONE, _LEFT, _RIGHT, _BOTH = range(4)

_CLOSING = regex.compile(r"(?![:;]\))[\p{Pe}\p{Terminal_Punctuation}…®™²³′″]+")  # but no smiley
_OPENING = regex.compile(r"[\p{Ps}¿¡]")
_CURRENCY = regex.compile(r"\p{Sc}")
_WIDE = regex.compile(r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\uff01-\uff65--·]", regex.V1)
_UNSPACED = regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{2}")
_PLAIN = regex.compile(r"[\p{Latin}\p{Greek}\p{Cyrillic}--\uff01-\uff65]+", regex.V1)
_WORDLIKE = regex.compile(r"\w\w")
# Two words that may be written as one: `l' eau`, `Inc. 's`, `ca n't`, `gon na`.
_WITH_CLITIC = regex.compile(r"\S*\w['’ʼ-] \S+|\S+ ['’ʼ-]\w\S*|\S*\p{L} (n['’ʼ]t|\p{L}+)", regex.I)
_ENCLITIC = regex.compile(r"n?['’ʼ-]\p{L}")
_KOREAN_PARTICLE = regex.compile("[은는이가을를의에와과로도고며]|에서|으로|이?라[고는]")
_SPACE_BEFORE_PERCENT = ("cs", "da", "de", "es", "fi", "fr", "nb", "nn", "no", "sk", "sv")
_DOLLARS = ("A", "AU", "C", "CA", "HK", "NZ", "US")
_CLIPPED = ("po'", "po’", "e'", "e’")  # Italian words whose apostrophe is no elision
_SPACED_IN_FRENCH = regex.compile(r"[;:«»‹›]|[!?]+")


def join_words(words: Iterable[str | Word], language: str | None = "en") -> str:
    """The text that some words make, with spaces where the language usually has them.

    >>> join_words(["I", "ca", "n't", "pay", "$", "5", "(", "yet", ")", "."])
    "I can't pay $5 (yet)."
    >>> join_words(["L'", "as", "-tu", "vu", "?"], "fr")
    "L'as-tu vu ?"
    """
    code = language_code(language)
    texts = _texts(words)
    split = _split_for(code)
    # Most words are plain: they have only letters, and nearly always a space between them.
    others = [
        at
        for at, word in enumerate(texts)
        if not (word.isalpha() and (word.isascii() or _PLAIN.fullmatch(word)))
    ]
    parts = [" "] * (2 * len(texts) + 1)  # word `at` lies between parts `2 * at` and `2 * at + 2`
    parts[1::2] = texts
    parts[0] = parts[-1] = ""
    for at, touch in _touches(texts, others, code, split).items():
        if touch & _LEFT:
            parts[2 * at] = ""
        if touch & _RIGHT:
            parts[2 * at + 2] = ""
    for at in {*others, *[at + 1 for at in others], *_parted(texts, others, split)}:
        if parts[2 * at] and _run_on(texts[at - 1], texts[at], code, split):
            parts[2 * at] = ""
    return "".join(parts)


@lru_cache(maxsize=16)
def _split_for(language: str | None) -> _Split:
    return WordSplitter(language).words


def _texts(words: Iterable[str | Word]) -> list[str]:
    """The text of each of a caller's words, without the empty ones."""
    if isinstance(words, str | bytes | Word) or not isinstance(words, Iterable):
        raise ArgumentTypeError(f"give a list of words, not {words!r:.60}")
    given: list[Any] = list(words)
    if {*map(type, given)} <= {str}:
        return list(filter(None, given))
    texts = [word.text if isinstance(word, Word) else word for word in given]
    for text in texts:
        if not isinstance(text, str):
            raise ArgumentTypeError(f"a word must be a str or a Word, not {text!r:.60}")
    return list(filter(None, texts))


def _parted(texts: list[str], others: list[int], split: _Split) -> list[int]:
    """The plain words that may not fuse with the one before, as `na` does not with `gon`."""
    plain = texts.copy()
    for at in others:
        plain[at] = ""
    fused = list(map(add, plain, plain[1:]))
    found = split("\n".join(fused))
    if len(found) == len(fused) - fused.count(""):
        return []
    whole = {"", *found}
    return [at for at, both in enumerate(fused, 1) if both not in whole]


def _touches(
    texts: list[str], others: list[int], language: str | None, split: _Split
) -> dict[int, int]:
    """The sides on which each sign takes no space, by its index. The signs are among `others`."""
    padded = [*texts, ""]  # so that "" lies both before the first word and after the last
    touches = {}
    for at in others:
        word = texts[at]
        if word in (",", "."):
            touches[at] = _LEFT
        elif not word.isalpha() or word == "و":
            touches[at] = _touch(padded[at - 1], word, padded[at + 1], language, split)
    for at, opens in quotation_marks(texts, others, language):
        touches[at] = _RIGHT if opens else _LEFT
    if language == "fr":
        return {at: t for at, t in touches.items() if not _SPACED_IN_FRENCH.fullmatch(texts[at])}
    return touches


def _touch(before: str, word: str, after: str, language: str | None, split: _Split) -> int:
    """The sides on which a sign takes no space."""
    follows_number, leads_number = before[-1:].isdigit(), after[:1].isdigit()
    match word:
        case "-" | "–" | ":" | "~" if follows_number and leads_number:
            return _BOTH
        case "-":
            # Where the language keeps a compound whole, a hyphen that is a word stood apart.
            is_compound = _WORDLIKE.fullmatch(before[-1:] + after[:1])
            is_split = is_compound and split(before + word + after) == [before, word, after]
            return _BOTH if is_split else _NONE
        case "/" | "־":
            return _BOTH
        case "—" if language in ("en", "ja", "zh"):
            return _BOTH
        case "%" | "‰" if language == "tr":
            return _RIGHT
        case "%" | "‰":
            return _NONE if language in _SPACE_BEFORE_PERCENT else _LEFT
        case "°":
            return _BOTH if after in ("C", "F", "N", "S", "E", "W") else _LEFT
        case "#" | "+" if leads_number and not follows_number:
            return _RIGHT
        case "و" if language == "ar":
            return _RIGHT
        case "(" if language == "ko" or after == ")":
            return _BOTH
        case _ if leads_number and _CURRENCY.fullmatch(word):
            return _BOTH if word == "$" and before in _DOLLARS else _RIGHT
    return _usual_touch(word)


@remembered
def _usual_touch(word: str) -> int:
    """The side on which a sign takes no space, whatever its neighbours are."""
    if _OPENING.fullmatch(word):
        return _RIGHT
    return _LEFT if _CLOSING.fullmatch(word) else _NONE


def _run_on(left: str, right: str, language: str | None, split: _Split) -> bool:
    """Whether two words are written as one: in a script without spaces, or with a clitic."""
    edges = left[-1] + right[0]
    if not edges.isascii():
        if _UNSPACED.fullmatch(edges):
            return True
        if wide := len(_WIDE.findall(edges)):
            return wide == 2 or language in ("zh", "ja")
    elif not (edges.isalpha() or "'" in edges or "-" in edges):  # so there can be no clitic
        return False
    if language == "ko":
        return left[-1] in "\"'”’)]%" and bool(_KOREAN_PARTICLE.fullmatch(right))
    if language == "el" or left.lower() in _CLIPPED:  # Greek leaves a space after an elision
        return False
    # The rules split a clitic from its host, where two other words would fuse into one.
    if not _WITH_CLITIC.fullmatch(f"{left} {right}"):
        return False
    host = ["do"] if _ENCLITIC.match(left) else []  # a clitic is split only from a word before it
    return split("".join([*host, left, right])) == [*host, left, right]
