"""Writing one shard, as its documents' ids arrive."""

from array import array
from collections.abc import Iterable
from typing import BinaryIO

import numpy as np

from tokenry.batch import Batch
from tokenry.corpus.shards import layouts
from tokenry.corpus.shards.folder import Folder
from tokenry.corpus.shards.manifest import Options, Shard, Split


class Writer:
    def __init__(self, draft: BinaryIO, options: Options) -> None:
        self.draft, self.options, self.dtype = draft, options, layouts.id_type(options)
        self.before, self.after = (
            np.array([] if id is None else [id], self.dtype)
            for id in (options.bos_id, options.eos_id)
        )
        self.bounds = array("q", [0])
        layouts.write_header(draft, options, 0)

    def add_batch(self, batch: Batch) -> None:
        marks = len(self.before) + len(self.after)
        bounds = batch.bounds + marks * np.arange(len(batch.bounds))
        ids = np.empty(bounds[-1], self.dtype)
        is_text = np.ones(len(ids), np.bool_)
        for mark, places in (self.before, bounds[:-1]), (self.after, bounds[1:] - 1):
            if len(mark):
                ids[places], is_text[places] = mark, False
        ids[is_text] = batch.ids.astype(self.dtype, copy=False)
        self.draft.write(ids.data)
        self.bounds.frombytes((bounds[1:] + self.bounds[-1]).tobytes())

    def add_document(self, parts: Iterable[memoryview]) -> None:
        size = self.draft.write(self.before.data)
        for part in parts:
            size += self.draft.write(np.asarray(part, self.dtype).data)
        size += self.draft.write(self.after.data)
        self.bounds.append(self.bounds[-1] + size // self.dtype.itemsize)

    def publish(self, folder: Folder, split: Split, number: str) -> Shard:
        names = [f"{split}-{number}{suffix}" for suffix in layouts.SUFFIXES[self.options.format]]
        layouts.write_header(self.draft, self.options, self.bounds[-1])
        with folder.draft() as draft:
            layouts.write_index(draft, self.options, np.asarray(self.bounds))
            files = folder.publish(self.draft, names[0]), folder.publish(draft, names[1])
        return Shard(split, len(self.bounds) - 1, self.bounds[-1], *files)
