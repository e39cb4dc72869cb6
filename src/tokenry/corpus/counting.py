"""Counting a corpus's tokens."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from tokenry.batch import Batch
from tokenry.corpus.corpus import PORTION, Corpus
from tokenry.corpus.encoding import encoded
from tokenry.corpus.items import Item
from tokenry.corpus.totals import FileTotals, by_file
from tokenry.corpus.workers import PortionTask, Workers
from tokenry.tokenizer import Tokenizer


def count(
    tokenizer: Tokenizer, corpus: Corpus, workers: Workers, **options: Any
) -> Iterator[FileTotals]:
    """A totals of each file, in order. The options are those of `encode`."""
    share = (corpus.size or 0) // (8 * workers.count)  # few tasks, but enough to end together
    portions = corpus.portions(min(max(share, PORTION), 16 * PORTION))
    return by_file(chain.from_iterable(workers.map(_count, portions, tokenizer, options)))


def _count(task: PortionTask, tokenizer: Tokenizer, options: dict[str, Any]) -> list[FileTotals]:
    def tagged() -> Iterator[tuple[FileTotals, Item]]:
        return ((task.file_totals[-1], item) for item in task.read())

    for totals, ids in encoded(task, tagged(), tokenizer, options):
        totals.tokens += len(ids.memory()[0]) if isinstance(ids, Batch) else sum(map(len, ids))
    return task.file_totals
