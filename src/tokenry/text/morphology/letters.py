"""Divides Tamil letters into their sounds and back, since most morphemes meet inside a letter."""

import re
from functools import lru_cache

from tokenry.errors import ArgumentError

PULLI = "\u0bcd"  # the dot that takes a consonant's vowel away
# Each vowel's sign on a consonant.
SIGNS = dict(zip("அஆஇஈஉஊஎஏஐஒஓஔ", ["", *"ாிீுூெேைொோௌ"], strict=True))

_VOWELS = {sign: vowel for vowel, sign in SIGNS.items()}
_VOWELS |= {PULLI: "", "\u0bc6\u0bbe": "ஒ", "\u0bc7\u0bbe": "ஓ", "\u0bc6\u0bd7": "ஔ"}
_SIGN = "|".join(sorted(_VOWELS, key=len, reverse=True))
_WRITTEN = re.compile(f"(?s)[க-ஹ](?:{_SIGN})|\u0b92\u0bd7|.")
_SOUNDS = {
    chr(consonant) + sign: chr(consonant) + vowel
    for consonant in range(ord("க"), ord("ஹ") + 1)
    for sign, vowel in _VOWELS.items()
} | {"\u0b92\u0bd7": "ஔ", "\u200c": "", "\u200d": ""}
_SPOKEN = re.compile(f"([க-ஹ])([{''.join(SIGNS)}]?)")
_CONSONANT = "க்ஷ|[ஸஶ]்ர|[க-ஹ]"


def sounds(text: str) -> tuple[str, list[int]]:
    """A character for each consonant and vowel, and where in `text` each starts.

    >>> sounds("மரம்")
    ('மஅரஅம', [0, 1, 1, 2, 2])
    """
    found, at = "", 0
    starts: list[int] = []
    for letter in _WRITTEN.findall(text):
        some = _SOUNDS.get(letter, letter)
        found += some
        starts += range(at, at + len(some))
        at += len(letter)
    return found, starts


@lru_cache(1024)
def spell(sounds: str) -> str:
    """The letters that write some sounds."""
    return _SPOKEN.sub(lambda pair: pair[1] + SIGNS.get(pair[2], PULLI), sounds)


def split_letter(letter: str) -> tuple[str, str]:
    """The consonant and the vowel of a Tamil letter. If it lacks one of them, that is "".

    >>> split_letter("மி"), split_letter("ழ்")
    (('ம்', 'இ'), ('ழ்', ''))
    """
    if isinstance(letter, str):
        if found := re.fullmatch(f"({_CONSONANT})({_SIGN})", letter):
            return found[1] + PULLI, _VOWELS[found[2]]
        if letter == "ஃ":
            return letter, ""
        if (vowel := letter.replace("\u0b92\u0bd7", "ஔ")) in SIGNS:
            return "", vowel
    raise ArgumentError(
        f"{letter!r:.60} is not one Tamil letter; graphemes(text, language='ta') finds them"
    )


def join_letter(consonant: str, vowel: str) -> str:
    """The Tamil letter of a consonant and a vowel, in its composed form (NFC).

    >>> join_letter("ம்", "இ")
    'மி'
    """
    if isinstance(consonant, str) and isinstance(vowel, str):
        if re.fullmatch(f"(?:{_CONSONANT}){PULLI}", consonant) and vowel in (*SIGNS, ""):
            return consonant[:-1] + SIGNS.get(vowel, PULLI)
        if (not consonant and vowel in SIGNS) or (consonant, vowel) == ("ஃ", ""):
            return consonant + vowel
    raise ArgumentError(
        f"{consonant!r:.60} and {vowel!r:.60} make no letter; give a Tamil consonant with its dot"
        " and a vowel, such as 'ம்' and 'இ'"
    )
