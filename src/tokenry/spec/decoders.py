"""Decoders: the steps that turn tokens back into text."""

from tokenry.spec.base import Part, require_character, require_count
from tokenry.spec.patterns import Pattern
from tokenry.spec.splitters import PrependScheme


class ByteLevel(Part, frozen=True):
    """Reads the byte alphabet back into bytes, so that `Ġ` becomes a space."""


class ByteFallback(Part, frozen=True):
    """Reads tokens such as `<0x41>` as bytes."""


class Fuse(Part, frozen=True):
    """Joins all the tokens into one, for the steps that follow."""


class WordPiece(Part, frozen=True):
    """Joins tokens with spaces, but not before `prefix` or, with `cleanup`, some punctuation."""

    prefix: str = "##"
    cleanup: bool = True


class Metaspace(Part, frozen=True):
    """Turns `replacement` into a space, except where the splitter put it before the text."""

    replacement: str = "▁"
    prepend_scheme: PrependScheme = "always"

    def __post_init__(self) -> None:
        require_character(self.replacement, "Metaspace's replacement")


class BPE(Part, frozen=True):
    """Turns the `suffix` that ends a word into a space."""

    suffix: str = "</w>"


class CTC(Part, frozen=True):
    """Drops the repeats and padding of a speech model, and turns its delimiter into a space."""

    pad_token: str = "<pad>"
    word_delimiter_token: str = "|"
    cleanup: bool = True


class Replace(Part, frozen=True):
    """Replaces each match of a pattern inside a token."""

    pattern: Pattern
    content: str


class Strip(Part, frozen=True):
    """Takes up to `start` and `stop` copies of `content` off the two ends of each token."""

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
