"""What an algorithm is given, and what it must say of itself."""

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
    """Hears of training as it goes. Override what you want to show."""

    @staticmethod
    def of(given: "Progress | ProgressCallback | None") -> "Progress":
        """Take the `progress` of a call. A function is told of the bytes read, as in `shard`."""
        if isinstance(given, Progress):
            return given
        if isinstance(given, type) or not (given is None or callable(given)):
            advice = "a function, or an instance of tokenry.training.Progress"
            raise ArgumentTypeError(Option("progress"), f" takes {advice}, not {given!r:.60}")
        progress = Progress()
        progress.read = given or no_progress  # type: ignore[method-assign, assignment]
        return progress

    def read(self, size: int) -> None:
        """This many more bytes of the source have been read. Any thread may call it."""

    def counted(self, summary: Summary) -> None:
        """Counting has ended, and learning starts."""

    def learned(self, done: int, total: int) -> None:
        """The algorithm has done this many of its steps."""

    def merged(self, left: str, right: str, count: int) -> None:
        """A merge was learned, of a pair that occurred `count` times."""


class Effort(msgspec.Struct):
    """How many merges an algorithm has made so far."""

    merges: int = 0


class Job(msgspec.Struct, frozen=True):
    """Counted pieces, and the tokenizer that lacks only a model.

    The learned model starts with the tokens of `blank.model`, at their ids, and takes its
    `unk_id`. They are the special tokens and then those of byte fallback.
    """

    settings: Settings  # with `byte_level` and `byte_fallback` decided
    blank: Spec
    counter: Counter
    pieces: PieceCounts  # as text, also where the model spells them as bytes
    languages: dict[str, PieceCounts]  # the same by language, if the source names languages
    parallel: dict[str, PieceCounts]
    progress: Progress
    effort: Effort = msgspec.field(default_factory=Effort)

    def size(self, least: int) -> int:
        """How many tokens to end with, given the `least` that the model cannot do without."""
        wanted, merges = self.settings.vocab_size, self.settings.merges
        if wanted is None and merges is not None:
            return least + merges
        wanted = wanted or DEFAULT_VOCAB_SIZE
        if wanted < least:
            large = least > 1000 and not self.settings.byte_level
            raise ArgumentError(
                f"vocab_size={wanted} is too small: the alphabet and the tokens that must be kept"
                f" need at least {least}{'; max_alphabet leaves out rare characters' * large}"
            )
        return wanted if merges is None else min(wanted, least + merges)

    def warn_if_short(self, size: int, fills: bool) -> None:
        """Tell the caller's caller if a model of `size` tokens is smaller than was asked for.

        `fills` says that the default size counts as asked for.
        """
        wanted, merges = self.settings.vocab_size, self.settings.merges
        if merges is not None:
            after_merges = size + merges - self.effort.merges
            wanted = min(wanted or after_merges, after_merges)
        if size < (wanted := wanted or DEFAULT_VOCAB_SIZE * fills):
            warnings.warn(
                f"the vocabulary has {size:,} tokens, not {wanted:,}: the source holds no more to"
                " learn under these options",
                stacklevel=3,
            )

    def seeds(self) -> list[str]:
        """Each seed token as the piece that the model will get."""
        seeds: list[str] = []
        for seed in self.settings.seed_tokens:
            require_text(seed, f"the seed token {seed!r:.80}")
            pieces = dict(self.counter.split(PieceCounts([(seed, 1)])).items())
            if [*pieces.values()] != [1]:
                raise ArgumentError(
                    f"the seed token {seed!r:.80} cannot be one token, since its pieces are"
                    f" {[*pieces]!r:.200}; choose another split, or make it only a special token"
                )
            seeds += pieces
        return list(dict.fromkeys(seeds))


class Algorithm(msgspec.Struct, frozen=True):
    learn: Callable[[Job], Model]
    options: Collection[str] = ()  # beyond the common ones; with "byte_level" it defaults to bytes
    split: str = "default"
    unk_token: str | None = None  # which it needs over characters
    byte_fallback: bool = False  # its default over characters
    final_split: str | None = None  # counts and encodes with this, whatever `split` is
    fills: bool = True  # whether falling short of the default size deserves a warning
    observe: Callable[..., PieceCounts] | None = (
        None  # finds the pieces itself, in place of counting
    )
