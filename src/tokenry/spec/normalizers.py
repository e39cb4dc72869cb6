"""Normalizers: the steps that rewrite a segment before it is split."""

from typing import Literal

from tokenry.spec.base import Part, require
from tokenry.spec.patterns import Pattern


class Bert(Part, frozen=True):
    clean_text: bool = True
    handle_chinese_chars: bool = True
    strip_accents: bool | None = None  # None follows `lowercase`
    lowercase: bool = True


class Unicode(Part, frozen=True):
    form: Literal["NFC", "NFD", "NFKC", "NFKD"]


class Lowercase(Part, frozen=True):
    pass


class Strip(Part, frozen=True):
    strip_left: bool = True
    strip_right: bool = True


class StripAccents(Part, frozen=True):
    pass


class Nmt(Part, frozen=True):
    pass


class ByteLevel(Part, frozen=True):
    pass


class Prepend(Part, frozen=True):
    prepend: str


class Replace(Part, frozen=True):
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
