"""Splitters (pre-tokenizers): the steps that divide a segment into pieces."""

from typing import Literal

from tokenry.spec.base import Part, require, require_character, require_count
from tokenry.spec.patterns import Pattern

Behavior = Literal["Removed", "Isolated", "MergedWithPrevious", "MergedWithNext", "Contiguous"]
PrependScheme = Literal["always", "first", "never"]

GPT2_PATTERN = Pattern(  # ByteLevel's
    r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
)


class Split(Part, frozen=True):
    """`behavior` says what becomes of the matches or, with `invert`, of the gaps between them."""

    pattern: Pattern
    behavior: Behavior = "Isolated"
    invert: bool = False


class ByteLevel(Part, frozen=True):
    add_prefix_space: bool = False
    use_regex: bool = True


class Metaspace(Part, frozen=True):
    replacement: str = "▁"
    prepend_scheme: PrependScheme = "always"
    split: bool = True

    def __post_init__(self) -> None:
        require_character(self.replacement, "Metaspace's replacement")


class Bert(Part, frozen=True):
    pass


class Whitespace(Part, frozen=True):
    pass


class WhitespaceSplit(Part, frozen=True):
    pass


class UnicodeScripts(Part, frozen=True):
    pass


class Punctuation(Part, frozen=True):
    behavior: Behavior = "Isolated"


class Digits(Part, frozen=True):
    individual_digits: bool = False


class CharDelimiterSplit(Part, frozen=True):
    delimiter: str

    def __post_init__(self) -> None:
        require_character(self.delimiter, "CharDelimiterSplit's delimiter")


class FixedLength(Part, frozen=True):
    length: int = 5

    def __post_init__(self) -> None:
        require(self.length > 0, f"FixedLength's length must be positive, not {self.length}")
        require_count(self.length, "FixedLength's length")


class Prefix(Part, frozen=True):
    """Puts a character before every piece, even one that starts with it. Only GGUF has this."""

    prefix: str = "▁"

    def __post_init__(self) -> None:
        require_character(self.prefix, "Prefix's prefix")


Splitter = (
    Split
    | ByteLevel
    | Metaspace
    | Bert
    | Whitespace
    | WhitespaceSplit
    | UnicodeScripts
    | Punctuation
    | Digits
    | CharDelimiterSplit
    | FixedLength
    | Prefix
)
