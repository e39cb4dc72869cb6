"""A folder of shards as sequences: of documents, and of fixed-length windows."""

import operator
import os
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from tokenry.corpus.shards import layouts
from tokenry.corpus.shards.folder import Folder
from tokenry.corpus.shards.layouts import Array
from tokenry.corpus.shards.manifest import Manifest, Split
from tokenry.corpus.shards.packing import Packed, TooLong
from tokenry.corpus.shards.sequences import (
    LazySequence,
    require_positive,
    require_rank,
)
from tokenry.corpus.shards.shuffling import Shuffle
from tokenry.corpus.shards.sources import Source, source_of
from tokenry.corpus.sources.identity import file_errors
from tokenry.corpus.sources.naming import MANIFEST
from tokenry.errors import ArgumentError, FormatError, Option
from tokenry.inputs.arguments import integer

MAPPED = 64  # shards that stay mapped when no array of theirs is in use
# A packed row draws on any shards, and mapping one costs as much as reading twenty documents.
# Linux lets a process map 65,530 files, and a shard has up to three.
MAPPED_FOR_PACKING = 2048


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


class _Mapped(NamedTuple):
    """A shard's files in memory. `starts` and `unit` are what `layouts.map_starts` gives."""

    ids: Array
    starts: Array
    unit: int
    mask: Array | None


class Shards(LazySequence[Array]):
    """The documents of a folder of shards, in input order. It pickles.

    Each item is one document's ids, as a read-only view of a mapped file. A `DataLoader` gets
    copies of int64 for its batches. `manifest` describes the folder.
    """

    def __init__(
        self, folder: Folder, manifest: Manifest, split: Split, mapped: int = MAPPED
    ) -> None:
        self.manifest, self._folder, self._split = manifest, folder, split
        self._shards = [shard for shard in manifest.shards if shard.split == split]
        self._documents = list(accumulate((s.documents for s in self._shards), initial=0))
        self._tokens = list(accumulate((s.tokens for s in self._shards), initial=0))
        self._manifest_time: int | None = None  # of the file, when it was last found to be ours
        self._most_mapped, self._mapped = mapped, lru_cache(mapped)(self._map)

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

    def mask(self, index: int) -> Array:
        """Return a boolean for each id of a document: whether it is learned. In a text, all are."""
        ids, mask = self._with_mask(range(len(self))[operator.index(index)])
        return np.ones(len(ids), np.bool_) if mask is None else mask

    def packed(
        self,
        length: int,
        *,
        seed: int | None = None,
        rank: int = 0,
        world_size: int = 1,
        too_long: TooLong = "error",
    ) -> Packed:
        """Return whole documents, packed by best fit into a sequence of rows of `length` ids.

        A row is a dict of three arrays of int64. Its "position_ids" start from 0 at each document.
        Its "labels" are its "input_ids", not shifted, with -100 for an id that is not learned, for
        each document's first id, and for padding.

        A `seed` shuffles the rows; without one, the longest documents come first. Each `rank` of
        `world_size` gets the same number of rows, and between them they get every document.

        A document that is longer than a row is an error, unless `too_long` is "drop", or "cut" to
        keep its start. A chat whose start has nothing to learn is then dropped too.

        >>> tok = tokenry.load("openai-community/gpt2")
        >>> _ = tokenry.shard(tok, ["Hello world", "Hi"], "texts")
        >>> [row] = open_shards("texts").packed(6)
        >>> row["labels"].tolist(), row["position_ids"].tolist()
        ([-100, 995, 50256, -100, 50256, -100], [0, 1, 2, 0, 1, 0])
        """
        require_positive(length=length)
        require_rank(rank, world_size)
        length, rank, world_size = map(operator.index, (length, rank, world_size))
        seed = None if seed is None else integer("seed", seed)
        shards = Shards(self._folder, self.manifest, self._split, MAPPED_FOR_PACKING)
        return Packed(shards, length, seed, rank, world_size, too_long)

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
        return self._with_mask(index)[0]

    def _with_mask(self, index: int) -> tuple[Array, Array | None]:
        """Return a document's ids and, if it is a chat, its mask."""
        shard = bisect_right(self._documents, index) - 1
        ids, starts, unit, mask = self._mapped(shard)
        row = index - self._documents[shard]
        start = starts.item(row) // unit
        end = starts.item(row + 1) // unit if row + 1 < len(starts) else len(ids)
        if not 0 <= start <= end <= len(ids) or (start and not row):
            raise self._damaged(shard, row)
        return ids[start:end], None if mask is None else mask[start:end]

    def _lengths(self) -> Iterator[tuple[int, Array]]:
        """Give the number of each shard's first document, and a new array of all their lengths."""
        for shard, first in enumerate(self._documents[:-1]):
            ids, starts, unit, _ = self._mapped(shard)
            if not len(starts):
                continue
            lengths = np.diff(starts // unit, append=len(ids))
            if starts[0] or lengths.min() < 0:
                raise self._damaged(shard, 0 if starts[0] else int(lengths.argmin()))
            yield first, lengths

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
        parts = [self._mapped(shard).ids[start : start + length]]
        while length := length - len(parts[-1]):
            shard += 1
            parts.append(self._mapped(shard).ids[:length].copy())  # a view would keep it mapped
        return (np.concatenate(parts) if parts[1:] else parts[0]).astype(np.int64)

    def _positions_at(self, start: int, length: int) -> Array:
        """Return the distance of each of these ids from its document's start, or from the first."""
        end = start + length
        latest_start = np.zeros(length, np.int64)
        for shard in range(bisect_right(self._tokens, start) - 1, bisect_left(self._tokens, end)):
            _, starts, unit, _ = self._mapped(shard)
            low, high = start - self._tokens[shard], end - self._tokens[shard]
            # NumPy's own search would copy the whole of Megatron's index, which is not aligned.
            first = bisect_left(starts, low * unit)
            places = starts[first : bisect_left(starts, high * unit, first)] // unit - low
            if len(places) and not 0 <= places.min() <= places.max() < length:
                raise self._damaged(shard, first)
            latest_start[places] = places
        return np.arange(length) - np.maximum.accumulate(latest_start)

    def _map(self, number: int) -> _Mapped:
        """Map a shard's files."""
        shard, options, path = self._shards[number], self.manifest.options, self._folder.path
        with file_errors("read", path(shard.ids.name)):
            self._require_same_manifest()
            for file in filter(None, (shard.ids, shard.index, shard.mask)):
                if not self._folder.holds(file):
                    raise FormatError(f"{path(file.name)!r} is missing or cut short; copy it again")
            ids = layouts.map_ids(path(shard.ids.name), options, shard.tokens)
            starts, unit = layouts.map_starts(path(shard.index.name), options, shard.documents)
            mask = layouts.map_mask(path(shard.mask.name), shard.tokens) if shard.mask else None
            return _Mapped(ids, starts, unit, mask)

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
        return Shards, (self._folder, self.manifest, self._split, self._most_mapped)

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
        self._order = None if seed is None else Shuffle(total, integer("seed", seed))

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
