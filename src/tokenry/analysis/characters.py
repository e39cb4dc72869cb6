"""What the analyses ask of characters: script, case and punctuation, whatever Python's version."""

from collections.abc import Iterable, Mapping
from functools import cache

import numpy as np

from tokenry.analysis.reports import Table
from tokenry.unicode import tables
from tokenry.unicode.database import (
    SHARED,
    category,
    count_by_script,
    normalize,
    script,
    script_name,
)

FORMS = ("NFC", "NFD", "NFKC", "NFKD")
_SHARED = frozenset(map(script_name, SHARED))
# Japanese, Korean and Chinese each write with several scripts at once (UTS #39).
_SYSTEMS = ({"Han", "Hiragana", "Katakana"}, {"Han", "Hangul"}, {"Han", "Bopomofo"})


@cache
def script_of(character: str) -> str:
    """Return the name of a character's script, such as "Latin" or "Common"."""
    return _name(script(character))


def _name(code: str) -> str:
    return str(script_name(code, default="Unknown"))


def scripts_in(text: Iterable[str]) -> frozenset[str]:
    """Return the scripts of a text's letters."""
    return frozenset(map(script_of, set(text))) - _SHARED


def is_mixed(scripts: frozenset[str]) -> bool:
    """Tell whether there are several scripts that no one language writes together."""
    return len(scripts) > 1 and not any(scripts <= system for system in _SYSTEMS)


def count_characters(texts: list[str]) -> dict[str, int]:
    """Return how often each character occurs in the texts."""
    points = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.uint32)
    counts = np.bincount(points)
    return {chr(point): int(counts[point]) for point in counts.nonzero()[0]}


def count_scripts(characters: Mapping[str, int]) -> dict[str, int]:
    """Add up counts of characters by script, with the commonest script first."""
    return {_name(code): count for code, count in count_by_script(characters).most_common()}


def scripts_table(scripts: Mapping[str, int], unit: str, note: str = "") -> Table:
    """Return a table of each script's count and share. `unit` names what was counted."""
    total = sum(scripts.values())
    rows = [(name, count, count / total) for name, count in scripts.items()]
    return Table("Scripts", ["script", unit, "share"], rows, ["", ",", ".2%"], note)


def utf8_size(text: str) -> int:
    """Return the length of a text in bytes of UTF-8."""
    return len(text) if text.isascii() else len(text.encode(errors="surrogatepass"))


def normalized(text: str, form: str) -> str:
    """Return a text in one of Unicode's normal `FORMS`."""
    return text if text.isascii() else str(normalize(form, text))


def is_punctuation(text: str) -> bool:
    """Tell whether a text is all punctuation, apart from a space or ▁ at either end."""
    core = text.strip(" ▁")
    return bool(core) and all(category(character)[0] == "P" for character in core)


def fold_case(text: str) -> str:
    """Apply Unicode's full case folding to a text.

    >>> fold_case("Straße ΟΔΟΣ οδος")
    'strasse οδοσ οδοσ'
    """
    return text.translate(_folds())


@cache
def _folds() -> dict[int, str]:
    """Return the folded form of each code point that has one, as a table for `str.translate`."""
    lower = tables.mapping("lowercase", "2.0")
    folds: dict[int, str] = {}
    for group in tables.case_groups():
        small = next((lower[ord(c)] for c in group if ord(c) in lower), group[0])
        folds |= dict.fromkeys(map(ord, group), small)
    return folds | {ord(character): fold for character, fold in tables.long_folds().items()}
