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
    """Splits by GPT-2's pattern if `use_regex`, and spells each piece in the byte alphabet."""

    add_prefix_space: bool = False
    use_regex: bool = True


class Metaspace(Part, frozen=True):
    """Turns spaces into `replacement` and, if `split`, starts a piece at each."""

    replacement: str = "▁"
    prepend_scheme: PrependScheme = "always"
    split: bool = True

    def __post_init__(self) -> None:
        require_character(self.replacement, "Metaspace's replacement")


class Bert(Part, frozen=True):
    """Splits at white space, and makes a piece of each punctuation mark."""


class Whitespace(Part, frozen=True):
    """Keeps runs of word characters, and runs of other characters that are not white space."""


class WhitespaceSplit(Part, frozen=True):
    """Splits at white space, which is dropped."""


class UnicodeScripts(Part, frozen=True):
    """Starts a piece where the script changes."""


class Punctuation(Part, frozen=True):
    """Splits at each punctuation mark."""

    behavior: Behavior = "Isolated"


class Digits(Part, frozen=True):
    """Makes a piece of each run of digits, or of each digit."""

    individual_digits: bool = False


class CharDelimiterSplit(Part, frozen=True):
    """Splits at a character, which is dropped."""

    delimiter: str

    def __post_init__(self) -> None:
        require_character(self.delimiter, "CharDelimiterSplit's delimiter")


class FixedLength(Part, frozen=True):
    """Makes pieces of `length` characters."""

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
