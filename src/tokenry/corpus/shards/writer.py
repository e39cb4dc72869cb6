"""Writing one shard, as its documents' ids arrive."""

from array import array
from collections.abc import Iterable
from typing import BinaryIO

import numpy as np

from tokenry.batch import Batch
from tokenry.corpus.shards import layouts
from tokenry.corpus.shards.folder import Folder
from tokenry.corpus.shards.framing import frame
from tokenry.corpus.shards.manifest import Shard, ShardOptions, Split


class ShardWriter:
    """Appends documents to the `draft` of a shard's ids, and notes where each one ends."""

    def __init__(self, folder: Folder, draft: BinaryIO, options: ShardOptions) -> None:
        self.folder, self.draft = folder, draft
        self.options, self.dtype = options, layouts.id_type(options)
        self.bos, self.eos = (-1 if id is None else id for id in (options.bos_id, options.eos_id))
        self.bounds = array("q", [0])
        layouts.write_header(draft, options, 0)

    def add_batch(self, batch: Batch) -> None:
        """Add whole documents, each between the start and end tokens."""
        marks = (self.bos >= 0) + (self.eos >= 0)
        ends = batch.bounds[1:] + marks * np.arange(1, len(batch.bounds))
        ids = np.empty(ends[-1], self.options.dtype)
        frame(*batch.memory(), self.bos, self.eos, ids)
        self._write(ids)
        self.bounds.frombytes((ends + self.bounds[-1]).tobytes())

    def add_document(self, parts: Iterable[memoryview]) -> None:
        """Add one long document, whose ids come in parts."""
        before, after = ([mark] if mark >= 0 else [] for mark in (self.bos, self.eos))
        tokens = self._write(before) + sum(map(self._write, parts)) + self._write(after)
        self.bounds.append(self.bounds[-1] + tokens)

    def _write(self, ids: layouts.Array | memoryview | list[int]) -> int:
        self.folder.start_flushing(self.draft, self.draft.write(np.asarray(ids, self.dtype).data))
        return len(ids)

    def publish(self, split: Split, number: str) -> Shard:
        """Write the index, and give both files their names, such as `train-<number>.npy`."""
        folder = self.folder
        names = [f"{split}-{number}{suffix}" for suffix in layouts.SUFFIXES[self.options.format]]
        layouts.write_header(self.draft, self.options, self.bounds[-1])
        with folder.draft() as draft:
            layouts.write_index(draft, self.options, np.asarray(self.bounds))
            files = folder.publish(self.draft, names[0]), folder.publish(draft, names[1])
        return Shard(split, len(self.bounds) - 1, self.bounds[-1], *files)
