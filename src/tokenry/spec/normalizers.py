"""Normalizers: the steps that rewrite a segment before it is split."""

from typing import Literal

from tokenry.spec.base import Part, require
from tokenry.spec.patterns import Pattern


class Bert(Part, frozen=True):
    """Drops control characters, sets Chinese ones apart, strips accents and lowercases."""

    clean_text: bool = True
    handle_chinese_chars: bool = True
    strip_accents: bool | None = None  # None follows `lowercase`
    lowercase: bool = True


class Unicode(Part, frozen=True):
    """One of Unicode's normal forms."""

    form: Literal["NFC", "NFD", "NFKC", "NFKD"]


class Lowercase(Part, frozen=True):
    """Lowercases each character."""


class Strip(Part, frozen=True):
    """Removes white space from the ends of a segment."""

    strip_left: bool = True
    strip_right: bool = True


class StripAccents(Part, frozen=True):
    """Removes combining marks. It decomposes nothing, so it usually follows NFD."""


class Nmt(Part, frozen=True):
    """Drops control characters, and turns line ends and some invisible characters into spaces."""


class ByteLevel(Part, frozen=True):
    """Spells text in the byte alphabet, so that a space becomes `Ġ`."""


class Prepend(Part, frozen=True):
    """Puts a text before each segment."""

    prepend: str


class Replace(Part, frozen=True):
    """Replaces each match of a pattern."""

    pattern: Pattern
    content: str


class Precompiled(Part, frozen=True):
    """A SentencePiece character map as `tokenizers` applies it: a grapheme at a time."""

    charsmap: bytes

    def __post_init__(self) -> None:
        _check_charsmap(self.charsmap)


class SentencePiece(Part, frozen=True):
    """The normalizer of a `.model`, whose character map takes the longest match."""

    charsmap: bytes = b""
    verbatim: tuple[str, ...] = ()  # user-defined symbols, which the map leaves alone
    add_dummy_prefix: bool = True
    remove_extra_whitespaces: bool = True
    escape_whitespaces: bool = True

    def __post_init__(self) -> None:
        if self.charsmap:
            _check_charsmap(self.charsmap)
        require(all(self.verbatim), "a user-defined symbol is empty")


def _check_charsmap(charsmap: bytes) -> None:
    """A map is the size of a trie, the trie in 32-bit units, and then the replacements.

    The offsets inside the trie are left to whoever follows them.
    """
    size = int.from_bytes(charsmap[:4], "little")
    require(
        0 < size <= len(charsmap) - 4 and size % 4 == 0,
        f"the character map is damaged: it has {len(charsmap)} bytes and claims a trie of {size}",
    )


Normalizer = (
    Bert
    | Unicode
    | Lowercase
    | Strip
    | StripAccents
    | Nmt
    | ByteLevel
    | Prepend
    | Replace
    | Precompiled
    | SentencePiece
)
