"""Normalizers: the steps that rewrite a segment before it is split."""

from typing import Literal

from tokenry.spec.base import Part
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


class SentencePiece(Part, frozen=True):
    """The normalizer of a `.model`, whose character map takes the longest match."""

    charsmap: bytes = b""
    verbatim: tuple[str, ...] = ()  # user-defined symbols, which the map leaves alone
    add_dummy_prefix: bool = True
    remove_extra_whitespaces: bool = True
    escape_whitespaces: bool = True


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
