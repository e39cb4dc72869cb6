"""Reading documents, running work over them on threads or a cluster, and writing shards.

A *source* is a path, a list of paths, or an iterable of strings, which are documents. A path may
be a file, a folder, a glob, a URL (`Path("s3://bucket/key")`) or `Path("-")`, standard input.
`sources/` finds its files, `readers/` finds the documents in them, and `shards/` writes their ids.

To read in order, in this thread:

    for text, file, line in documents(source, Reading(field="body")): ...
    for item in Corpus(source, reading).items(): ...

An item is a `Block` of whole documents or a `LongDocument`, whose `parts` must be read before the
next item. `item.texts` works for both, at the cost of joining the parts.

To read on every core, or on a Dask cluster, use `corpus.workers`:

    with Workers(count, scheduler, progress) as workers:
        for result in workers.map(function, corpus.portions(), *shared): ...

That divides the corpus into *portions*, calls `function(task, *shared)` for each, and gives the
results in order. The function passes its work to `task.map`, which reads the portion as *jobs* of a
few blocks and shares those among the idle threads. `corpus.counting` is a short example. A portion
may start in the middle of a file, so a task counts lines from there; `totals.by_file` merges the
tasks' `file_totals` and restores the true line numbers.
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
