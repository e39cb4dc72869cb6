"""What an algorithm is given, what it declares about itself, and how it reports progress."""

import warnings
from collections.abc import Callable, Collection

import msgspec

from tokenry.errors import ArgumentError, ArgumentTypeError, Option
from tokenry.progress import ProgressCallback, no_progress
from tokenry.spec import Spec
from tokenry.spec.base import require_text
from tokenry.spec.models import Model
from tokenry.training.counting.counter import Counter
from tokenry.training.counting.counts import PieceCounts
from tokenry.training.counting.sources import Summary
from tokenry.training.settings import DEFAULT_VOCAB_SIZE, Settings


class Progress:
    """Is told how training goes. Pass `train` a subclass that overrides what you want to show.

    >>> class Merges(Progress):
    ...     def merged(self, left, right, count):
    ...         print(left, right, count)
    >>> tok = tokenry.train({"hug": 10, "pug": 5}, merges=1, progress=Merges())
    u g 15
    """

    @staticmethod
    def of(given: "Progress | ProgressCallback | None") -> "Progress":
        """The Progress for a call's `progress`. A function is told only of the bytes read."""
        if isinstance(given, Progress):
            return given
        if isinstance(given, type) or not (given is None or callable(given)):
            advice = "a function, or an instance of tokenry.training.Progress"
            raise ArgumentTypeError(Option("progress"), f" takes {advice}, not {given!r:.60}")
        progress = Progress()
        progress.read = given or no_progress  # type: ignore[method-assign, assignment]
        return progress

    def read(self, size: int) -> None:
        """Called when `size` more bytes of the source have been read. Any thread may call it."""

    def counted(self, summary: Summary) -> None:
        """Called once, when counting has ended and learning starts."""

    def learned(self, done: int, total: int) -> None:
        """Called when the algorithm has done `done` of its `total` steps."""

    def merged(self, left: str, right: str, count: int) -> None:
        """Called for each merge that is learned, of a pair that occurred `count` times."""


class MergeCount(msgspec.Struct):
    """How many merges an algorithm has made so far."""

    merges: int = 0


class Training(msgspec.Struct, frozen=True):
    """All that an algorithm learns from: the counted pieces, the settings and the blank.

    The model that it returns must start with the tokens of `blank.model`, at their ids, and have
    its `unk_id`. Those are the special tokens, and then the tokens for byte fallback.
    """

    settings: Settings  # with `byte_level` and `byte_fallback` decided
    blank: Spec
    counter: Counter  # which splits text as the blank does
    pieces: PieceCounts  # as text, also where the model spells them as bytes
    languages: dict[str, PieceCounts]  # the same by language, if the source names languages
    parallel: dict[str, PieceCounts]  # of each language's parallel text
    progress: Progress
    made: MergeCount = msgspec.field(default_factory=MergeCount)

    def size(self, least: int) -> int:
        """How many tokens to end with, given the `least` that the model cannot do without."""
        wanted, merges = self.settings.vocab_size, self.settings.merges
        if wanted is None and merges is not None:
            return least + merges
        wanted = wanted or DEFAULT_VOCAB_SIZE
        if wanted < least:
            error = too_small(wanted, least)
            if least > 1000 and not self.settings.byte_level:
                advice = "; ", Option("max_alphabet"), " leaves out rare characters"
                raise ArgumentError(*error.parts, *advice)
            raise error
        return wanted if merges is None else min(wanted, least + merges)

    def warn_if_short(self, size: int, fills_default_size: bool) -> None:
        """Warn the user if a model of `size` tokens is smaller than they asked for.

        With `fills_default_size`, the default size counts as asked for.
        """
        wanted, merges = self.settings.vocab_size, self.settings.merges
        if merges is not None:
            after_merges = size + merges - self.made.merges
            wanted = min(wanted or after_merges, after_merges)
        if size < (wanted := wanted or DEFAULT_VOCAB_SIZE * fills_default_size):
            warnings.warn(
                f"the vocabulary has {size:,} tokens, not {wanted:,}: the source holds no more to"
                " learn under these options",
                stacklevel=3,
            )

    def seeds(self) -> list[str]:
        """Each seed token as the piece that the model will get, such as "▁cat" for " cat"."""
        seeds: list[str] = []
        for seed in self.settings.seed_tokens:
            require_text(seed, f"the seed token {seed!r:.80}")
            pieces = dict(self.counter.split(PieceCounts([(seed, 1)])).items())
            if [*pieces.values()] != [1]:
                raise ArgumentError(
                    f"the seed token {seed!r:.80} cannot be one token, since its pieces are"
                    f" {[*pieces]!r:.200}; choose another ",
                    Option("split"),
                    ", or make it only a special token",
                )
            seeds += pieces
        return list(dict.fromkeys(seeds))


class Algorithm(msgspec.Struct, frozen=True):
    """One way to learn a model, with the options that it takes and its defaults."""

    learn: Callable[[Training], Model]
    # Its options beyond the common ones. If "byte_level" is among them, that is its default.
    options: Collection[str] = ()
    split: str = "default"
    unk_token: str | None = None  # the default over characters, if it needs an unknown token
    byte_fallback: bool = False  # the default over characters
    final_split: str | None = None  # the tokenizer gets this split, whatever the user's is
    fills_default_size: bool = True  # so falling short of that size deserves a warning
    # If given, this reads the source and finds the pieces, in place of counting.
    observe: Callable[..., PieceCounts] | None = None


def too_small(vocab_size: int, least: int) -> ArgumentError:
    """The error for a size below the `least` tokens that a vocabulary cannot do without."""
    return ArgumentError(
        Option("vocab_size", vocab_size),
        f" is too small: the alphabet and the tokens that must be kept need at least {least}",
    )
