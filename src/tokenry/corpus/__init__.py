"""Reading documents, running over an executor, and writing shards.

A *source* is a path, a list of paths, or an iterable of strings, which are documents. A path may
be a file, a folder, a glob, a URL (`Path("s3://bucket/key")`) or `Path("-")`, standard input.
`Reading` holds the options. To read in order, in this thread:

    for text, file, line in documents(source, Reading(field="body")): ...
    for item in Corpus(source, reading).read(): ...

An item is a `Block` of whole documents (`file`, `texts`, `lines`, `skipped`) or a `LongDocument`
(`file`, `line`, `parts`), whose parts must be read before the next item. `item.texts` works for
both, at the cost of joining the parts. To read on every core, or on a Dask cluster, take
`Workers` from `corpus.workers`:

    corpus = Corpus(source, reading)
    with Workers(count, scheduler, progress) as workers:
        for result in workers.map(function, corpus.portions(), *shared): ...

That calls `function(task, *shared)` for each `Portion`, and gives the results in order. The
function reads items from `task.read()`, and may use `task.threads` threads. `progress` is called
with numbers of bytes that add up to `corpus.size`. `corpus.counting` is one such use. In a job,
lines count from the start of a slice of the file; `task.file_totals`, merged by `totals.by_file`,
hold each file's totals, and its skipped records with their true lines.
"""

from tokenry.corpus.corpus import Corpus, Document, Portion, documents
from tokenry.corpus.items import Block, Item, LongDocument, Skipped
from tokenry.corpus.options import FORMATS, READING_KEYWORDS, ByLine, Reading, ReadingOptions
from tokenry.corpus.sources.resolving import LiteralTexts, Source

__all__ = [
    "FORMATS",
    "READING_KEYWORDS",
    "Block",
    "ByLine",
    "Corpus",
    "Document",
    "Item",
    "LiteralTexts",
    "LongDocument",
    "Portion",
    "Reading",
    "ReadingOptions",
    "Skipped",
    "Source",
    "documents",
]
