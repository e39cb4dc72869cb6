"""The shipped tables, each decoded when it is first wanted. Callers share them: do not edit one.

`tools/unicode_tables.py` and `tools/unicode_llama_cpp.py` write the files. Hangul follows a
formula, so they leave it out.
"""

import os
from functools import cache
from itertools import count, product
from operator import itemgetter
from typing import Literal

import msgspec

from tokenry.unicode.sets import Ranges, intersection, ranges_of

SetName = Literal[
    "whitespace",
    "bert_control",  # what BertNormalizer's clean_text removes
    "punctuation",
    "nonspacing_mark",  # what BertNormalizer's strip_accents removes
    "combining_mark",  # what StripAccents removes
    "numeric",
    "word",
    "assigned",  # only in the edition "llama.cpp", whose Unicode is older than that of patterns
]
MappingName = Literal["lowercase", "nfd", "nfkd"]

_FIRST_SYLLABLE = 0xAC00
_LEADS = [chr(point) for point in range(0x1100, 0x1113)]
_VOWELS = [chr(point) for point in range(0x1161, 0x1176)]
_TAILS = ["", *map(chr, range(0x11A8, 0x11C3))]


@cache
def _file(stem: str) -> dict[str, msgspec.Raw]:
    with open(os.path.join(os.path.dirname(__file__), "data", f"{stem}.json"), "rb") as file:
        return msgspec.json.decode(file.read(), type=dict[str, msgspec.Raw])


def _table(name: str, edition: str) -> msgspec.Raw:
    """A later edition lists only the tables that it changes."""
    return _file(edition).get(name) or _file("1.0")[name]


@cache
def ranges(name: SetName, edition: str = "1.0") -> Ranges:
    """The characters that the reference of an edition puts in a set."""
    return msgspec.json.decode(_table(name, edition), type=Ranges)


def token_spaces(edition: str) -> Ranges:
    """The characters that an added token with `lstrip` or `rstrip` takes from beside it."""
    return ranges_of(" \t\n\v\f\r") if edition == "llama.cpp" else ranges("whitespace", edition)


@cache
def mapping(name: MappingName, edition: str = "1.0") -> dict[int, str]:
    """What each code point that changes becomes.

    Decompositions are full ones, except that llama.cpp keeps only their first character.
    """
    table = msgspec.json.decode(_table(name, edition), type=dict[int, str])
    if name != "lowercase":
        spell = itemgetter(0) if edition == "llama.cpp" else "".join
        table.update(zip(count(_FIRST_SYLLABLE), map(spell, product(_LEADS, _VOWELS, _TAILS))))
    return table


@cache
def combining_classes(edition: str = "1.0") -> dict[int, int]:
    """The canonical combining classes that are not zero."""
    return msgspec.json.decode(_table("combining_classes", edition), type=dict[int, int])


@cache
def compositions(edition: str = "1.0") -> dict[str, str]:
    """The primary composite of each pair of characters that has one."""
    table = msgspec.json.decode(_table("compositions", edition), type=dict[str, str])
    for index, (lead, vowel) in enumerate(product(_LEADS, _VOWELS)):
        first = _FIRST_SYLLABLE + index * len(_TAILS)
        table[lead + vowel] = syllable = chr(first)
        table.update({syllable + tail: chr(first + n) for n, tail in enumerate(_TAILS) if tail})
    return table


@cache
def _property_names() -> dict[str, str]:
    return msgspec.json.decode(_file("properties")["aliases"], type=dict[str, str])


def has_property(name: str) -> bool:
    return name in _property_names()


@cache
def property_ranges(name: str, edition: str = "1.0") -> Ranges:
    """A general category, script or binary property, named in lower case without separators."""
    if edition == "llama.cpp":
        return intersection(property_ranges(name), ranges("assigned", edition))
    return msgspec.json.decode(_file("properties")[_property_names()[name]], type=Ranges)


@cache
def case_groups() -> tuple[str, ...]:
    """The groups of characters that match each other when case is ignored."""
    return msgspec.json.decode(_file("cases")["groups"], type=tuple[str, ...])


@cache
def long_folds() -> dict[str, str]:
    """The characters that fold to several, such as `ß` to `ss`."""
    return msgspec.json.decode(_file("cases")["long_folds"], type=dict[str, str])


def scripts() -> dict[str, Ranges]:
    """The groups that the UnicodeScripts pre-tokenizer keeps apart, each by its first character."""
    return {name: msgspec.json.decode(raw, type=Ranges) for name, raw in _file("scripts").items()}


def grapheme_properties() -> dict[str, Ranges]:
    """The sets that the rules for grapheme clusters (UAX #29) name."""
    return {name: msgspec.json.decode(raw, type=Ranges) for name, raw in _file("graphemes").items()}
