"""Counting a corpus's tokens."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from tokenry.corpus.corpus import PORTION, Corpus
from tokenry.corpus.encoding import encoded
from tokenry.corpus.items import Item
from tokenry.corpus.tally import Tally, by_file
from tokenry.corpus.workers import Job, Workers
from tokenry.tokenizer import Tokenizer


def count(
    tokenizer: Tokenizer, corpus: Corpus, workers: Workers, **options: Any
) -> Iterator[Tally]:
    """A tally of each file, in order. The options are those of `encode`."""
    share = (corpus.size or 0) // (8 * workers.count)  # few tasks, but enough to end together
    portions = corpus.portions(min(max(share, PORTION), 16 * PORTION))
    return by_file(chain.from_iterable(workers.map(_count, portions, tokenizer, options)))


def _count(job: Job, tokenizer: Tokenizer, options: dict[str, Any]) -> list[Tally]:
    def tagged() -> Iterator[tuple[Tally, Item]]:
        return ((job.tallies[-1], item) for item in job.read())

    for tally, ids in encoded(job, tagged(), tokenizer, options):
        tally.tokens += sum(map(len, ids)) if isinstance(ids, Iterator) else len(ids.ids)
    return job.tallies
