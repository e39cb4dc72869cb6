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
    """Count the tokens of each file, and give its totals in the order of the files.

    The `options` are those of `Tokenizer.encode`.
    """
    # Large portions cost less to hand out, and eight for each worker let them all end together.
    share = (corpus.size or 0) // (8 * workers.count)
    portions = corpus.portions(min(max(share, PORTION), 16 * PORTION))
    return by_file(chain.from_iterable(workers.map(_count, portions, tokenizer, options)))


def _count(task: PortionTask, tokenizer: Tokenizer, options: dict[str, Any]) -> list[FileTotals]:
    def with_totals() -> Iterator[tuple[FileTotals, Item]]:
        return ((task.file_totals[-1], item) for item in task.read())

    for totals, ids in encoded(task, with_totals(), tokenizer, options):
        totals.tokens += len(ids.memory()[0]) if isinstance(ids, Batch) else sum(map(len, ids))
    return task.file_totals
