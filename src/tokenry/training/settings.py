"""The options that decide what is learned: their types for callers, and their checked form."""

from collections.abc import Sequence
from numbers import Integral
from typing import Annotated, Any, Literal

import msgspec

from tokenry.corpus import ReadingOptions
from tokenry.errors import ArgumentError, Option
from tokenry.spec.base import MAX_VOCAB_SIZE
from tokenry.spec.models import Strategy
from tokenry.text.morphology.languages import analyser

DEFAULT_VOCAB_SIZE = 32_000

Size = Annotated[int, msgspec.Meta(ge=1, le=MAX_VOCAB_SIZE)]
Text = Annotated[str, msgspec.Meta(min_length=1)]
Feedback = Literal["used", "path", "walk"]


class TrainingOptions(ReadingOptions, total=False):
    """The further keywords of `train`: those below, and those for reading files.

    Every algorithm takes the first seven, and each takes some of the rest. None means the default.
    """

    normalize: str | Sequence[str] | None
    """The normalizers in order, such as "nfc", "nfkc", "lowercase", "strip-accents" or "bert"."""
    special_tokens: Sequence[str] | None
    """The control tokens, which get the first ids and are cut out of the source."""
    unk_token: str | None
    """The token that stands for text which the vocabulary cannot spell."""
    template: str | None
    """The tokens around one text, as in "[CLS] $A [SEP]"."""
    pair_template: str | None
    """The tokens around a pair, as in "[CLS] $A [SEP] $B:1 [SEP]:1"."""
    seed_tokens: Sequence[str] | None
    """Texts that must each encode as one token."""
    min_frequency: int | None
    """No merge or word is learned that occurs less often than this."""
    byte_level: bool | None
    """Whether the model is over bytes, which is the default, or over characters."""
    byte_fallback: bool | None
    """Whether a character that has no token is spelled as its bytes, such as `<0xC3> <0xA9>`."""
    max_alphabet: int | None
    """How many of the most frequent characters to keep."""
    max_token_length: int | None
    """The most bytes or characters in a token, whichever the model is over."""
    merges: int | None
    """How many merges to learn."""
    ties: Literal["lowest-ids", "first-seen"] | None
    """Which of two equally good pairs is merged first. The default is "lowest-ids"."""
    end_of_word: str | None
    """A mark, such as "</w>", on the last symbol of each word."""
    respect_characters: bool | None
    """Whether a byte-level token must be whole characters or a part of just one, as by default."""
    keep_graphemes: bool | None
    """Whether the merges that build graphemes rank first, so that those are never cut."""
    morphemes: str | None
    """A language, "ta" or "en", at whose morphemes' ends the tokens should tend to end."""
    scripts: Sequence[str] | None
    """The only scripts, such as "Tamil", that `extend` adds tokens for. An empty list means all.

    The default is the source's scripts other than Latin, if they have most of its letters.
    """
    prefix: str | None
    """WordPiece's mark on a token inside a word. The default is "##"."""
    score: Literal["frequency", "likelihood"] | None
    """How WordPiece ranks pairs. The default is "frequency"."""
    transition: int | None
    """The size at which SuperBPE starts to merge across spaces."""
    strategy: Strategy | None
    """How the entropy tokenizer divides a line. The default is "branching"."""
    selective_join: bool | None
    """Whether the entropy tokenizer joins only tokens of more than the line's mean entropy."""
    feedback: Feedback | None
    """Which tokens the entropy tokenizer counts: those "used", their "path", or its "walk"."""


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One call's size, split and `TrainingOptions`, checked. None leaves it to the algorithm."""

    vocab_size: Size | None = None
    split: Text | None = None
    normalize: str | tuple[str, ...] = ()
    special_tokens: tuple[Text, ...] = ()
    unk_token: Text | None = None
    template: Text | None = None
    pair_template: Text | None = None
    seed_tokens: tuple[Text, ...] = ()
    min_frequency: Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)] = 1

    # Each algorithm names those of the rest that it takes.
    byte_level: bool | None = None
    byte_fallback: bool | None = None
    max_alphabet: Size | None = None
    max_token_length: Size | None = None
    merges: Annotated[int, msgspec.Meta(ge=0, le=MAX_VOCAB_SIZE)] | None = None
    ties: Literal["lowest-ids", "first-seen"] = "lowest-ids"
    end_of_word: Text | None = None
    respect_characters: bool = True
    keep_graphemes: bool = False
    morphemes: Text | None = None
    scripts: tuple[Text, ...] | None = None
    prefix: Text = "##"
    score: Literal["frequency", "likelihood"] = "frequency"
    transition: Size | None = None
    strategy: Strategy = "branching"
    selective_join: bool | None = None
    feedback: Feedback | None = None

    def changed(self) -> set[str]:
        """The names of the options that are not at their defaults."""
        plain = Settings()
        return {n for n in self.__struct_fields__ if getattr(self, n) != getattr(plain, n)}


PIPELINE_OPTIONS = frozenset({"split", "normalize", "template", "pair_template"})
COMMON_OPTIONS = PIPELINE_OPTIONS | {
    "vocab_size",
    "special_tokens",
    "unk_token",
    "seed_tokens",
    "min_frequency",
}


def read_settings(options: dict[str, Any]) -> Settings:
    """The Settings for a call's keywords. One that is unknown or has a bad value is refused."""
    for name in options.keys() - Settings.__struct_fields__:
        known = ", ".join(sorted(Settings.__struct_fields__))
        raise ArgumentError(f"training has no option {name!r}; its options are {known}")
    options = {name: _plain(value) for name, value in options.items() if value is not None}
    for name, value in options.items():
        if isinstance(value, (set, frozenset)):
            raise ArgumentError(Option(name), " must be a list, since a set has no fixed order")
        try:
            msgspec.convert({name: value}, Settings)
        except msgspec.ValidationError as error:
            reason = str(error).partition(" - at ")[0]
            if isinstance(value, str) and reason.startswith("Expected `array"):
                reason = f"give a list, such as {[value]!r:.80}"
            raise ArgumentError(Option(name), f" cannot be {value!r:.80}: {reason}") from None
    if options.get("morphemes"):
        analyser(options["morphemes"])  # an unknown language is refused before the counting
    return msgspec.convert(options, Settings)


def _plain(value: object) -> object:
    """The value, with Python's own ints and strings in place of NumPy's."""
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, (list, tuple)):
        return list(map(_plain, value))
    return int(value) if isinstance(value, Integral) and not isinstance(value, bool) else value
