"""A folder of shards as sequences: of documents, and of fixed-length windows."""

import operator
import os
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any, overload

import numpy as np

from tokenry.corpus.shards import layouts
from tokenry.corpus.shards.folder import Folder
from tokenry.corpus.shards.layouts import Array
from tokenry.corpus.shards.manifest import Manifest, Split
from tokenry.corpus.shards.shuffling import Shuffle
from tokenry.corpus.sources.identity import file_errors
from tokenry.corpus.sources.naming import MANIFEST
from tokenry.errors import ArgumentError, FormatError, Option

MAPPED = 64  # shards that stay mapped when no array of theirs is in use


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


class _Arrays(Sequence[Array]):
    """A sequence that reads an array only when it is asked for. So does a slice of it."""

    def _at(self, index: int) -> Array:
        raise NotImplementedError

    @overload
    def __getitem__(self, index: int) -> Array: ...
    @overload
    def __getitem__(self, index: slice) -> "View": ...
    def __getitem__(self, index: int | slice) -> "Array | View":
        rows = range(len(self))[index]
        return View(self, rows) if isinstance(rows, range) else self._at(rows)


class View(_Arrays):
    """A slice of documents or of windows, which reads nothing until it is indexed. It pickles."""

    def __init__(self, whole: _Arrays, rows: range) -> None:
        self._whole, self._rows = whole, rows

    def __len__(self) -> int:
        return len(self._rows)

    def _at(self, index: int) -> Array:
        return self._whole._at(self._rows[index])

    def __repr__(self) -> str:
        return f"<{len(self)} from {self._whole!r}>"


class Shards(_Arrays):
    """The documents of a folder of shards, in input order. It pickles.

    Each item is one document's ids, as a read-only view of a mapped file. `manifest` describes the
    folder.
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

    def windows(
        self,
        length: int,
        *,
        stride: int | None = None,
        seed: int | None = None,
        rank: int = 0,
        world_size: int = 1,
    ) -> "Windows":
        """Return the joined documents as a sequence of windows of `length` ids.

        The windows start `stride` ids apart, which is by default their length. A `seed` shuffles
        them. They are divided among `world_size` ranks, so that each `rank` gets the same number
        and no two share one.
        """
        stride = length if stride is None else stride
        for name, value in {"length": length, "stride": stride, "world_size": world_size}.items():
            if operator.index(value) < 1:
                raise ArgumentError(Option(name), f" must be 1 or more, not {value!r}")
        if rank not in range(world_size):
            raise ArgumentError(
                Option("rank"), f" must be from 0 to {world_size - 1}, not {rank!r}"
            )
        count = max(0, (self.tokens - length) // stride + 1)
        places = range(rank, count - count % world_size, world_size)
        return Windows(self, length, stride, count, places, seed)

    def __len__(self) -> int:
        return self._documents[-1]

    def _at(self, index: int) -> Array:
        shard = bisect_right(self._documents, index) - 1
        ids, starts, unit = self._mapped(shard)
        row = index - self._documents[shard]
        start = starts.item(row) // unit
        end = starts.item(row + 1) // unit if row + 1 < len(starts) else len(ids)
        if not 0 <= start <= end <= len(ids) or (start and not row):
            name = self._folder.path(self._shards[shard].index.name)
            raise FormatError(f"{name!r} is damaged at document {row}; copy it again")
        return ids[start:end]

    def _ids_at(self, start: int, length: int) -> Array:
        """Return a copy of `length` ids of the joined documents, which may span shards."""
        shard = bisect_right(self._tokens, start) - 1
        start -= self._tokens[shard]
        parts = [self._mapped(shard)[0][start : start + length]]
        while length := length - len(parts[-1]):
            shard += 1
            parts.append(self._mapped(shard)[0][:length].copy())  # a view would keep it mapped
        return (np.concatenate(parts) if parts[1:] else parts[0]).astype(np.int64)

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


class Windows(_Arrays):
    """One rank's windows. Each is a new array of int64, the type that an embedding takes."""

    def __init__(
        self, shards: Shards, length: int, stride: int, total: int, places: range, seed: int | None
    ) -> None:
        self._shards, self._length, self._stride = shards, length, stride
        self._places = places
        self._order = None if seed is None else Shuffle(total, operator.index(seed))

    def __len__(self) -> int:
        return len(self._places)

    def _at(self, index: int) -> Array:
        place = self._places[index]
        if self._order is not None:
            place = self._order[place]
        return self._shards._ids_at(place * self._stride, self._length)

    def __repr__(self) -> str:
        return f"<Windows: {len(self)} of {self._length} ids>"
