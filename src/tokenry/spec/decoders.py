"""Decoders: the steps that turn tokens back into text."""

from tokenry.spec.base import Part, require_character, require_count
from tokenry.spec.patterns import Pattern
from tokenry.spec.splitters import PrependScheme


class ByteLevel(Part, frozen=True):
    pass


class ByteFallback(Part, frozen=True):
    pass


class Fuse(Part, frozen=True):
    pass


class WordPiece(Part, frozen=True):
    prefix: str = "##"
    cleanup: bool = True


class Metaspace(Part, frozen=True):
    replacement: str = "▁"
    prepend_scheme: PrependScheme = "always"

    def __post_init__(self) -> None:
        require_character(self.replacement, "Metaspace's replacement")


class BPE(Part, frozen=True):
    suffix: str = "</w>"


class CTC(Part, frozen=True):
    pad_token: str = "<pad>"
    word_delimiter_token: str = "|"
    cleanup: bool = True


class Replace(Part, frozen=True):
    pattern: Pattern
    content: str


class Strip(Part, frozen=True):
    content: str
    start: int = 0
    stop: int = 0

    def __post_init__(self) -> None:
        require_character(self.content, "Strip's content")
        require_count(self.start, "Strip's start")
        require_count(self.stop, "Strip's stop")


class SentencePiece(Part, frozen=True):
    """The decoder of a `.model`. The two flags are its normalizer's, and decide leading spaces."""

    add_dummy_prefix: bool = True
    remove_extra_whitespaces: bool = True
    byte_fallback: bool = False
    unk_surface: str = " ⁇ "


Decoder = (
    ByteLevel
    | ByteFallback
    | Fuse
    | WordPiece
    | Metaspace
    | BPE
    | CTC
    | Replace
    | Strip
    | SentencePiece
)
