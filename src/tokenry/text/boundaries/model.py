"""A trained boundary model as plain data, and its file."""

import os
import zlib
from functools import cache
from typing import Literal

import msgspec

from tokenry.errors import ArgumentError, ArgumentTypeError, FileError, FormatError, Option
from tokenry.files import atomic_write

Unit = Literal["words", "sentences"]
BLANK = bytes(1 << 18)  # the weights before any training

# Weights mean nothing without the features that index them: a change to those is a new version.
# A file of version 1 has neither `caseless` nor `edition`, and so splits as it always did.
_MAGIC, _VERSION, _READABLE = b"tokenry boundaries ", b"2\n", (b"1\n", b"2\n")
_MOST_BYTES = 1 << 27
SHIPPED = os.path.join(os.path.dirname(__file__), "data")


class CaselessWords(msgspec.Struct, frozen=True):
    """The words that the rules for scripts without capitals know, spelled exactly.

    A quotative matches the start of a word or, if it ends with a space, only a whole word.
    """

    abbreviations: list[str]  # a stop after one of these ends no sentence
    labels: list[str]  # nor after one of these at a sentence's start, where it numbers an item
    whole_words: list[str]  # these only look like initials
    quotatives: list[str]  # words, or their starts, that tie a quotation to the rest of a sentence


class BoundaryModel(msgspec.Struct, frozen=True, eq=False):
    """A model of where words or sentences end, to pass to `words` or `sentences` as `model`.

    `train_boundaries` makes one, and `load_boundaries` reads one. `unit` says which of the two it
    finds. The other fields are its data.
    """

    unit: Unit
    weights: bytes = BLANK  # signed bytes, indexed by a feature's hash
    language: str | None = None  # that of its training text, unless that had several
    lexicon: str = ""  # known words, one a line
    # A byte for each word. In a model of words, it is -4 times the logarithm of the word's
    # probability. In one of sentences, it grows with how often the word's capital opens a sentence.
    costs: bytes = b""
    tags: bytes = b""  # a byte for each word: its part of speech, or its kind of abbreviation
    variants: dict[int, int] = {}  # code points that are read as others
    caseless: CaselessWords | None = None  # for sentences
    # Of the rules and features for sentences. The second reads the signs around a stop, and each
    # language's own abbreviations.
    edition: Literal[1, 2] = 1

    def __post_init__(self) -> None:
        size, words = len(self.weights), self.lexicon.count("\n") + bool(self.lexicon)
        if size < 2 or size.bit_count() != 1 or {len(self.costs), len(self.tags)} != {words}:
            raise FormatError("the sizes of the model's parts do not agree")

    def __repr__(self) -> str:
        return f"<BoundaryModel of {self.unit}>"

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the model to a file. An existing one is replaced only with `force`."""
        with atomic_write(path, force=force) as file:
            file.write(_MAGIC + _VERSION + zlib.compress(msgspec.msgpack.encode(self)))


def load_boundaries(path: str | os.PathLike[str]) -> BoundaryModel:
    """Read a `BoundaryModel` from a file that its `save` wrote. Loading runs no code."""
    name = os.fspath(path)
    try:
        with open(name, "rb") as file:
            header, packed = file.readline(64), file.read(_MOST_BYTES)
    except OSError as error:
        raise FileError(f"cannot read {name!r}: {error.strerror}") from error
    if not header.startswith(_MAGIC):
        raise FormatError(f"{name!r} is not a boundary model; make one with train_boundaries")
    if header.removeprefix(_MAGIC) not in _READABLE:
        raise FormatError(f"{name!r} is from a later version of Tokenry; upgrade Tokenry")
    try:
        unpacker = zlib.decompressobj()
        content = unpacker.decompress(packed, _MOST_BYTES)
        if not unpacker.eof:
            raise FormatError(f"it is cut short, or holds over {_MOST_BYTES >> 20} MB")
        return msgspec.msgpack.decode(content, type=BoundaryModel)
    except (zlib.error, msgspec.DecodeError, ValueError) as error:
        raise FormatError(f"{name!r} is damaged ({error}); copy or train it again") from None


@cache
def shipped(name: str) -> BoundaryModel:
    """One of the models in the package: "sentences", "zh", "ja" or "th"."""
    return load_boundaries(os.path.join(SHIPPED, f"{name}.boundaries"))


def checked(model: object, unit: Unit) -> BoundaryModel:
    """A caller's `model`, which is refused unless it is a model of this unit."""
    if not isinstance(model, BoundaryModel):
        raise ArgumentTypeError(
            Option("model"),
            f" must come from train_boundaries or load_boundaries, not {type(model).__name__}",
        )
    if model.unit != unit:
        raise ArgumentError(f"this model finds {model.unit}; train one with ", Option("unit", unit))
    return model
