"""Chooses the scripts that get new tokens, and tells which characters and bytes are theirs.

A script goes by its code in ISO 15924 here, such as "Taml".
"""

import codecs
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import product

from tokenry.errors import ArgumentError, Option
from tokenry.unicode import tables
from tokenry.unicode.database import (
    SHARED,
    UNASSIGNED,
    count_by_script,
    script,
    script_code,
    script_extension,
    script_name,
)
from tokenry.unicode.sets import contains

LATIN = "Latn"
LEAST_SHARE = 0.01  # of a source's letters; a script with fewer is only quoted there


def script_codes(names: Iterable[str]) -> tuple[str, ...]:
    """The codes of the scripts that a user names.

    >>> script_codes(["tamil", "Deva"])
    ('Taml', 'Deva')
    """
    codes = []
    for name in names:
        code = name.title() if script_name(name.title(), None) else script_code(name, None)
        if code is None or code in SHARED:
            raise ArgumentError(
                Option("scripts"),
                f" takes Unicode's names of scripts, such as Tamil, Devanagari or Han, not"
                f" {name!r:.60}",
            )
        codes.append(code)
    return tuple(dict.fromkeys(codes))


def main_scripts(characters: Mapping[str, int]) -> tuple[str, ...]:
    """The scripts other than Latin in a text with these counts, if they have most of its letters.

    >>> main_scripts({"a": 40, "த": 30, "ி": 30, "7": 500}), main_scripts({"a": 60, "த": 40})
    (('Taml',), ())
    """
    counts = count_by_script(characters)
    for code in SHARED:
        del counts[code]
    if 2 * counts[LATIN] >= counts.total():
        return ()
    least = LEAST_SHARE * counts.total()
    return tuple(code for code, count in counts.most_common() if code != LATIN and count >= least)


@cache
def scripts_of(character: str) -> frozenset[str]:
    """The scripts that a character is written in. A sign or a general accent has none.

    Unicode calls a few letters and marks shared that only some scripts use, such as Arabic's vowels
    and Japanese `ー`. They count for each of those.
    """
    if (code := script(character)) not in SHARED:
        return frozenset({code})
    users = frozenset(script_extension(character))
    in_words = any(contains(tables.property_ranges(kind), ord(character)) for kind in "lm")
    return users - SHARED if in_words and LATIN not in users else frozenset()


def marks(scripts: Iterable[str] | None = None) -> str:
    """The marks of some scripts, such as Tamil's vowel signs, or else those of all scripts."""
    every = (chr(c) for low, high in tables.property_ranges("m") for c in range(low, high + 1))
    if scripts is None:
        return "".join(filter(scripts_of, every))
    return "".join(mark for mark in every if scripts_of(mark).intersection(scripts))


def is_own(text: bytes, scripts: tuple[str, ...]) -> bool:
    r"""Whether some bytes of UTF-8 can occur only in a text that has one of the scripts.

    They hold a character of theirs, or end in first bytes that no other character has.

    >>> [is_own(text, ("Taml",)) for text in (" த".encode(), b"\xe0\xae", b" \xe0", b"\xae\xa4")]
    [True, True, False, False]
    """
    if text.isascii() and LATIN not in scripts:
        return False
    whole, size = codecs.utf_8_decode(text, "ignore", False)
    if any(scripts_of(character).intersection(scripts) for character in whole):
        return True
    followers = _starting_with(text[size:])
    return bool(followers) and all(each.intersection(scripts) for each in followers)


def may_be_learned(text: bytes, scripts: tuple[str, ...]) -> bool:
    """Whether some bytes may become a new token.

    No letter can be built without its first bytes. So those may become one even if a sign starts
    with them too, as `฿` does with the bytes of Thai's letters.
    """
    if is_own(text, scripts):
        return True
    letters = [each for each in _starting_with(text) if each]
    return bool(letters) and all(each.intersection(scripts) for each in letters)


@cache
def _starting_with(start: bytes) -> frozenset[frozenset[str]]:
    """`scripts_of` each character whose UTF-8 goes on from `start` for one or two more bytes."""
    lead = start[0] if start else 0
    missing = (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0) + 1 - len(start)
    if lead < 0xC0 or missing not in (1, 2):
        return frozenset()
    endings = product(range(0x80, 0xC0), repeat=missing)
    characters = "".join((start + bytes(ending)).decode(errors="ignore") for ending in endings)
    return frozenset(scripts_of(each) for each in characters if script(each) != UNASSIGNED)
