"""The options that decide what is learned, checked."""

from numbers import Integral
from typing import Annotated, Any, Literal

import msgspec

from tokenry.errors import ArgumentError
from tokenry.spec.base import MAX_VOCAB_SIZE
from tokenry.spec.models import Strategy
from tokenry.text.morphology import analyser

DEFAULT_VOCAB_SIZE = 32_000

Size = Annotated[int, msgspec.Meta(ge=1, le=MAX_VOCAB_SIZE)]
Text = Annotated[str, msgspec.Meta(min_length=1)]


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """docs/training.md explains each. None leaves the choice to the algorithm."""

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
    prefix: Text = "##"
    score: Literal["frequency", "likelihood"] = "frequency"
    transition: Size | None = None
    strategy: Strategy = "branching"
    selective_join: bool | None = None
    feedback: Literal["used", "path"] | None = None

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
    for name in options.keys() - Settings.__struct_fields__:
        known = ", ".join(sorted(Settings.__struct_fields__))
        raise ArgumentError(f"training has no option {name!r}; its options are {known}")
    options = {name: _plain(value) for name, value in options.items() if value is not None}
    for name, value in options.items():
        if isinstance(value, (set, frozenset)):
            raise ArgumentError(f"{name} must be a list, since the order of a set changes by run")
        try:
            msgspec.convert({name: value}, Settings)
        except msgspec.ValidationError as error:
            reason = str(error).partition(" - at ")[0]
            raise ArgumentError(f"{name} cannot be {value!r:.80}: {reason}") from None
    if options.get("morphemes"):
        analyser(options["morphemes"])  # an unknown language is refused before the counting
    return msgspec.convert(options, Settings)


def _plain(value: object) -> object:
    """NumPy's integers as Python's."""
    return int(value) if isinstance(value, Integral) and not isinstance(value, bool) else value
