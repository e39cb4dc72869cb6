"""Writing one shard, as its documents' ids arrive."""

from contextlib import ExitStack

from tokenry.corpus.jobs import Job
from tokenry.corpus.shards import layouts
from tokenry.corpus.shards.encoders import Encoded
from tokenry.corpus.shards.folder import Folder
from tokenry.corpus.shards.indexing import SourceRows, shifted
from tokenry.corpus.shards.manifest import Shard, ShardOptions, Split


class ShardWriter:
    """Appends to the drafts of a shard's files, which `drafts` closes.

    `first_file` is the number, among all the inputs, of the one that its portion starts in.
    """

    def __init__(
        self, folder: Folder, drafts: ExitStack, options: ShardOptions, first_file: int
    ) -> None:
        self.folder, self.options, self.first_file = folder, options, first_file
        self.ids, self.index, self.sources = (
            drafts.enter_context(folder.draft()) for _ in range(3)
        )
        self.tokens, self.source_rows = 0, SourceRows()
        self.id_size = layouts.id_type(options).itemsize
        layouts.start(self.ids, self.index, options)
        self.mask = drafts.enter_context(folder.draft()) if options.chat else None
        if self.mask:
            layouts.start_mask(self.mask)

    def add(self, job: Job, encoded: Encoded) -> None:
        """Add a job's documents, whose ids are in the shard's type and have their marks."""
        size = self.ids.write(encoded.ids)
        self.folder.start_flushing(self.ids, size)
        self.index.write(shifted(memoryview(encoded.ends).cast("q"), self.tokens))
        self.tokens += size // self.id_size
        if self.mask:
            self.mask.write(encoded.mask)
        if job.opens:
            for slice, block in zip(job.slices, job.blocks, strict=True):
                self.source_rows.add(self.first_file + slice, block.lines)
            self.sources.write(self.source_rows.take())

    def publish(self, split: Split, number: str) -> Shard:
        """Finish the files, and give them their names, such as `train-<number>.npy`."""
        documents, stem = self.source_rows.documents, f"{split}-{number}"
        layouts.finish(self.ids, self.index, self.options, self.tokens, documents)
        suffixes = *layouts.SUFFIXES[self.options.format], ".sources"
        ids, index, sources = (
            self.folder.publish(draft, stem + suffix)
            for draft, suffix in zip((self.ids, self.index, self.sources), suffixes, strict=True)
        )
        mask = None
        if self.mask:
            layouts.finish_mask(self.mask, self.tokens)
            mask = self.folder.publish(self.mask, stem + layouts.MASK_SUFFIX)
        return Shard(split, documents, self.tokens, ids, index, sources, mask=mask)
