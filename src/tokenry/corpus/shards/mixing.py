"""Windows drawn from several folders of shards, by weight."""

import math
import operator
import os
from collections.abc import Mapping
from fractions import Fraction
from numbers import Real
from typing import Any

from tokenry.corpus.shards.dataset import Shards, Windows, open_shards
from tokenry.corpus.shards.manifest import Split
from tokenry.corpus.shards.schedule import draw, schedule
from tokenry.corpus.shards.sequences import LazySequence, require_positive, require_rank
from tokenry.errors import ArgumentError, ArgumentTypeError, Option

FolderName = Any  # a str or a path, as the caller gave it


def mix(
    weights: Mapping[FolderName, float], split: Split = "train", *, check_tokenizer: bool = True
) -> "Mix":
    """Open several folders of shards, to draw windows from each in proportion to its weight.

    The weights need not add up to 1. Folders that were made with different tokenizers are refused,
    unless `check_tokenizer` is False.

    >>> tok = tokenry.load("openai-community/gpt2")
    >>> _ = tokenry.shard(tok, ["a b c d e f g h i j"], "letters", eos=False)
    >>> _ = tokenry.shard(tok, ["1 2"], "digits", eos=False)
    >>> windows = mix({"letters": 2, "digits": 1}).windows(2)
    >>> [tok.decode(window) for window in windows]
    ['a b', '1 2', ' c d', ' e f', '1 2', ' g h']
    >>> windows.repeats
    {'letters': 0.8, 'digits': 2.0}
    """
    shares = _shares(weights)
    shards = {folder: open_shards(folder, split) for folder in shares}
    _require_distinct(shards)
    if check_tokenizer:
        _require_one_tokenizer(shards)
    return Mix(shards, shares)


class Mix:
    """Folders of shards, each with its share of the windows. It pickles."""

    def __init__(
        self, shards: dict[FolderName, Shards], shares: dict[FolderName, Fraction]
    ) -> None:
        self._shards, self._shares = shards, shares

    def windows(
        self,
        length: int,
        *,
        stride: int | None = None,
        seed: int | None = None,
        rank: int = 0,
        world_size: int = 1,
        position_ids: bool = False,
        count: int | None = None,
    ) -> "MixedWindows":
        """Return a sequence of windows, of which every prefix keeps the shares to within a few.

        All the ranks together get `count` windows, or by default as many as the folders hold. A
        folder that runs out starts again. The other options are those of one folder's `windows`.
        """
        require_rank(rank, world_size)
        options: dict[str, Any] = {"stride": stride, "seed": seed, "position_ids": position_ids}
        sources = {name: shards.windows(length, **options) for name, shards in self._shards.items()}
        for folder, windows in sources.items():
            if not windows:
                raise ArgumentError(
                    f"{os.fspath(folder)!r} has {self._shards[folder].tokens} ids, too few for a "
                    f"window of {length}; leave it out of the mix"
                )
        count = sum(map(len, sources.values())) if count is None else count
        require_positive(count=count)
        return MixedWindows(sources, self._shares, *map(operator.index, (count, rank, world_size)))

    def __repr__(self) -> str:
        shares = (f"{os.fspath(name)!r} {float(share):.1%}" for name, share in self._shares.items())
        return f"<Mix of {', '.join(shares)}>"


class MixedWindows(LazySequence[Any]):
    """One rank's windows of a mix, each from a single folder. It pickles.

    `repeats` says how many times all the ranks together go through each folder: at 2.5 they read
    each window two or three times, and at 0.5 they leave half unread.
    """

    def __init__(
        self,
        sources: dict[FolderName, Windows],
        shares: dict[FolderName, Fraction],
        count: int,
        rank: int,
        world_size: int,
    ) -> None:
        self._sources, self._rank, self._world_size = list(sources.values()), rank, world_size
        self._schedule = schedule(list(shares.values()), rank, world_size)
        self._steps = count // world_size
        self.repeats: dict[FolderName, float] = {
            folder: float(shares[folder] * self._steps * world_size / len(windows))
            for folder, windows in sources.items()
        }

    def __len__(self) -> int:
        return self._steps

    def _at(self, index: int) -> Any:
        number, earlier = draw(self._schedule, index)
        source = self._sources[number]
        # A source's windows, epoch after epoch, are dealt to the ranks in turn.
        epoch, place = divmod(earlier * self._world_size + self._rank, len(source))
        return source._at(place, epoch)

    def __repr__(self) -> str:
        repeats = (f"{os.fspath(name)!r} {times:.3g}" for name, times in self.repeats.items())
        return f"<Mixed windows: {len(self)}; repeats: {', '.join(repeats)}>"


def _shares(weights: Mapping[FolderName, float]) -> dict[FolderName, Fraction]:
    """Return the weights as exact shares of 1, without the folders whose weight is 0."""
    if not isinstance(weights, Mapping):
        kind = type(weights).__name__
        raise ArgumentTypeError(f"mix takes a dict of folders and their weights, not {kind}")
    for folder, weight in weights.items():
        if not isinstance(folder, str | os.PathLike):
            raise ArgumentTypeError(f"a key of a mix must be a folder's path, not {folder!r:.60}")
        name = os.fspath(folder)
        if not isinstance(weight, Real):
            raise ArgumentTypeError(f"the weight of {name!r} must be a number, not {weight!r:.60}")
        if not 0 <= weight < math.inf:
            raise ArgumentError(
                f"the weight of {name!r} must be finite and 0 or more, not {weight}"
            )
    exact = {folder: Fraction(float(weight)) for folder, weight in weights.items() if weight}
    if not (total := sum(exact.values())):
        raise ArgumentError("a mix needs a folder whose weight is above 0")
    return {folder: weight / total for folder, weight in exact.items()}


def _require_distinct(shards: dict[FolderName, Shards]) -> None:
    """Refuse two names for one folder, which would give each of its windows twice."""
    names: dict[str, str] = {}
    for name in map(os.fspath, shards):
        if (path := os.path.realpath(name)) in names:
            raise ArgumentError(f"{names[path]!r} and {name!r} are one folder; name it once")
        names[path] = name


def _require_one_tokenizer(shards: dict[FolderName, Shards]) -> None:
    first, *others = shards
    for other in others:
        if shards[other].manifest.tokenizer != shards[first].manifest.tokenizer:
            raise ArgumentError(
                f"{os.fspath(first)!r} and {os.fspath(other)!r} were made with different "
                "tokenizers; if those give each token the same id, pass ",
                Option("check_tokenizer", False),
            )
