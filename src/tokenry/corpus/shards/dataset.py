"""A folder of shards as sequences: of documents, and of fixed-length windows."""

import operator
import os
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any, TypeVar, overload

import numpy as np

from tokenry.corpus.shards import layouts
from tokenry.corpus.shards.folder import Folder
from tokenry.corpus.shards.layouts import Array
from tokenry.corpus.shards.manifest import Manifest, Split
from tokenry.corpus.shards.shuffling import Shuffle
from tokenry.corpus.shards.sources import Source, source_of
from tokenry.corpus.sources.identity import file_errors
from tokenry.corpus.sources.naming import MANIFEST
from tokenry.errors import ArgumentError, ArgumentTypeError, FormatError, Option

MAPPED = 64  # shards that stay mapped when no array of theirs is in use

Item = TypeVar("Item")


def open_shards(path: str | os.PathLike[str], split: Split = "train") -> "Shards":
    """Open the documents in a folder that `shard` wrote, without reading them yet.

    The folder must be local or mounted. `split` is "train" or "validation".

    >>> tok = tokenry.load("openai-community/gpt2")
    >>> _ = tokenry.shard(tok, ["Hello world", "Hi"], "shards")
    >>> shards = open_shards("shards")
    >>> len(shards), shards[1].tolist()
    (2, [17250, 50256])
    >>> [window.tolist() for window in shards.windows(2)]
    [[15496, 995], [50256, 17250]]
    """
    folder = Folder(path)
    if not folder.is_local:
        raise ArgumentError(f"{folder.name!r} cannot be memory-mapped; copy or mount it first")
    if split not in ("train", "validation"):
        raise ArgumentError(Option("split"), f" is 'train' or 'validation', not {split!r}")
    return Shards(folder, folder.manifest(), split)


class LazySequence(Sequence[Item]):
    """A sequence that reads an item only when it is asked for. So does a slice of it."""

    def _at(self, index: int) -> Item:
        raise NotImplementedError

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> "View[Item]": ...
    def __getitem__(self, index: int | slice) -> "Item | View[Item]":
        rows = range(len(self))[index]
        return View(self, rows) if isinstance(rows, range) else self._at(rows)

    def __getitems__(self, indices: Iterable[int]) -> list[Item]:
        """Return the items of one batch. PyTorch's `DataLoader` reads them through this."""
        return [self[index] for index in indices]


class View(LazySequence[Item]):
    """A slice of documents or of windows, which reads nothing until it is indexed. It pickles."""

    def __init__(self, whole: LazySequence[Item], rows: range) -> None:
        self._whole, self._rows = whole, rows

    def __len__(self) -> int:
        return len(self._rows)

    def _at(self, index: int) -> Item:
        return self._whole._at(self._rows[index])

    def __getitems__(self, indices: Iterable[int]) -> list[Item]:
        return self._whole.__getitems__(self._rows[index] for index in indices)

    def __repr__(self) -> str:
        return f"<{len(self)} from {self._whole!r}>"


class Shards(LazySequence[Array]):
    """The documents of a folder of shards, in input order. It pickles.

    Each item is one document's ids, as a read-only view of a mapped file. A `DataLoader` gets
    copies of int64 for its batches. `manifest` describes the folder.
    """

    def __init__(self, folder: Folder, manifest: Manifest, split: Split) -> None:
        self.manifest, self._folder, self._split = manifest, folder, split
        self._shards = [shard for shard in manifest.shards if shard.split == split]
        self._documents = list(accumulate((s.documents for s in self._shards), initial=0))
        self._tokens = list(accumulate((s.tokens for s in self._shards), initial=0))
        self._manifest_time: int | None = None  # of the file, when it was last found to be ours
        self._mapped = lru_cache(MAPPED)(self._map)

    @property
    def tokens(self) -> int:
        """The number of ids in all the documents, with their start and end tokens."""
        return self._tokens[-1]

    def source(self, index: int) -> Source:
        """Return the `file` and the `line` that a document came from."""
        index = range(len(self))[operator.index(index)]
        shard = bisect_right(self._documents, index) - 1
        with file_errors("read", self._folder.name):
            self._require_same_manifest()
        row = index - self._documents[shard]
        return source_of(self._folder, self.manifest, self._shards[shard], row)

    def windows(
        self,
        length: int,
        *,
        stride: int | None = None,
        seed: int | None = None,
        rank: int = 0,
        world_size: int = 1,
        position_ids: bool = False,
    ) -> "Windows":
        """Return the joined documents as a sequence of windows of `length` ids.

        The windows start `stride` ids apart, which is by default their length. A `seed` shuffles
        them. They are divided among `world_size` ranks, so that each `rank` gets the same number
        and no two share one.

        With `position_ids`, a window is a dict of "input_ids" and "position_ids". The positions
        start from 0 at the window's start, and again at each document's.
        """
        stride = length if stride is None else stride
        require_positive(length=length, stride=stride)
        require_rank(rank, world_size)
        count = max(0, (self.tokens - length) // stride + 1)
        places = range(rank, count - count % world_size, world_size)
        return Windows(self, length, stride, count, places, seed, position_ids)

    def __len__(self) -> int:
        return self._documents[-1]

    def _at(self, index: int) -> Array:
        shard = bisect_right(self._documents, index) - 1
        ids, starts, unit = self._mapped(shard)
        row = index - self._documents[shard]
        start = starts.item(row) // unit
        end = starts.item(row + 1) // unit if row + 1 < len(starts) else len(ids)
        if not 0 <= start <= end <= len(ids) or (start and not row):
            raise self._damaged(shard, row)
        return ids[start:end]

    def __getitems__(self, indices: Iterable[int]) -> list[Array]:
        """Return copies of int64: PyTorch warns of a read-only array, and cannot embed uint16."""
        return [self[index].astype(np.int64) for index in indices]

    def _damaged(self, shard: int, row: int) -> FormatError:
        name = self._folder.path(self._shards[shard].index.name)
        return FormatError(f"{name!r} is damaged at document {row}; copy it again")

    def _ids_at(self, start: int, length: int) -> Array:
        """Return a copy of `length` ids of the joined documents, which may span shards."""
        shard = bisect_right(self._tokens, start) - 1
        start -= self._tokens[shard]
        parts = [self._mapped(shard)[0][start : start + length]]
        while length := length - len(parts[-1]):
            shard += 1
            parts.append(self._mapped(shard)[0][:length].copy())  # a view would keep it mapped
        return (np.concatenate(parts) if parts[1:] else parts[0]).astype(np.int64)

    def _positions_at(self, start: int, length: int) -> Array:
        """Return the distance of each of these ids from its document's start, or from the first."""
        end = start + length
        latest_start = np.zeros(length, np.int64)
        for shard in range(bisect_right(self._tokens, start) - 1, bisect_left(self._tokens, end)):
            _, starts, unit = self._mapped(shard)
            low, high = start - self._tokens[shard], end - self._tokens[shard]
            # NumPy's own search would copy the whole of Megatron's index, which is not aligned.
            first = bisect_left(starts, low * unit)
            places = starts[first : bisect_left(starts, high * unit, first)] // unit - low
            if len(places) and not 0 <= places.min() <= places.max() < length:
                raise self._damaged(shard, first)
            latest_start[places] = places
        return np.arange(length) - np.maximum.accumulate(latest_start)

    def _map(self, number: int) -> tuple[Array, Array, int]:
        """Map a shard's files. Return its ids, and what `layouts.map_starts` gives."""
        shard, options, path = self._shards[number], self.manifest.options, self._folder.path
        with file_errors("read", path(shard.ids.name)):
            self._require_same_manifest()
            for file in shard.ids, shard.index:
                if not self._folder.holds(file):
                    raise FormatError(f"{path(file.name)!r} is missing or cut short; copy it again")
            ids = layouts.map_ids(path(shard.ids.name), options, shard.tokens)
            return ids, *layouts.map_starts(path(shard.index.name), options, shard.documents)

    def _require_same_manifest(self) -> None:
        """Raise an error if the shards have been replaced since they were opened.

        A forced run gives its shards the names of the old ones, and they may have the same sizes
        too.
        """
        time = os.stat(self._folder.path(MANIFEST)).st_mtime_ns
        if time != self._manifest_time and self._folder.manifest().shards != self.manifest.shards:
            raise FormatError(f"the shards in {self._folder.name!r} were replaced; open them again")
        self._manifest_time = time

    def __reduce__(self) -> tuple[Any, ...]:
        return Shards, (self._folder, self.manifest, self._split)

    def __repr__(self) -> str:
        return f"<Shards of {len(self)} documents, {self.tokens} ids>"


class Windows(LazySequence[Any]):
    """One rank's windows. Each is a new array of int64, the type that an embedding takes.

    With position ids, each is a dict of two such arrays.
    """

    def __init__(
        self,
        shards: Shards,
        length: int,
        stride: int,
        total: int,
        places: range,
        seed: int | None,
        position_ids: bool,
    ) -> None:
        self._shards, self._length, self._stride = shards, length, stride
        self._places, self._position_ids = places, position_ids
        self._order = None if seed is None else Shuffle(total, _whole("seed", seed))

    def __len__(self) -> int:
        return len(self._places)

    def _at(self, index: int, epoch: int = 0) -> Array | dict[str, Array]:
        """Return a window. If they are shuffled, each `epoch` has them in another order."""
        place = self._places[index]
        if self._order is not None:
            place = self._order.in_epoch(place, epoch)
        span = place * self._stride, self._length
        ids = self._shards._ids_at(*span)
        if not self._position_ids:
            return ids
        return {"input_ids": ids, "position_ids": self._shards._positions_at(*span)}

    def __repr__(self) -> str:
        return f"<Windows: {len(self)} of {self._length} ids>"


def require_positive(**options: int) -> None:
    """Refuse an option that is not a whole number from 1 up."""
    for name, value in options.items():
        if _whole(name, value) < 1:
            raise ArgumentError(Option(name), f" must be 1 or more, not {value!r}")


def require_rank(rank: int, world_size: int) -> None:
    """Refuse a rank that is not one of `world_size`."""
    require_positive(world_size=world_size)
    if _whole("rank", rank) not in range(world_size):
        raise ArgumentError(Option("rank"), f" must be from 0 to {world_size - 1}, not {rank!r}")


def _whole(name: str, value: Any) -> int:
    """Return an option as an int of any size. It may be one of NumPy's."""
    if not hasattr(value, "__index__"):
        raise ArgumentTypeError(Option(name), f" must be a whole number, not {value!r:.60}")
    return operator.index(value)
