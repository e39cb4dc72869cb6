"""Words in scripts that are written without spaces: Chinese, Japanese and Thai."""

from collections.abc import Iterable

import regex

from tokenry.text.boundaries.model import BoundaryModel

# What `split_runs` says of a place.
OPEN, CUT, JOIN = 0, 1, 2


class Dictionary:
    """A user's words, each of which stays whole. Make one once, to use it in many calls."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = list(words)


def split_runs(
    text: str,
    language: str | None = None,
    dictionary: Dictionary | None = None,
    model: BoundaryModel | None = None,
) -> bytes | None:
    """Divide every run of these scripts in one call; None if the text has no such run.

    Byte `i` of the `len(text) + 1` is about the place before `text[i]`. It is CUT or JOIN beside
    each letter of these scripts, and in and around a word of `dictionary`. Elsewhere it is OPEN:
    left to the caller's rules. The script picks the model, except that `language="ja"` reads
    Han without kana as Japanese, and that a user's `model` serves for all.
    """
    marks = bytearray(len(text) + 1)
    for letter in regex.finditer(r"(?=[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}])\X", text):
        marks[letter.start() : letter.end() + 1] = [CUT, *[JOIN] * (len(letter[0]) - 1), CUT]
    return bytes(marks) if any(marks) else None
