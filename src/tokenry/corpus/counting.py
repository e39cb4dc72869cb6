"""Counting a corpus's tokens."""

from collections.abc import Iterator
from itertools import accumulate, chain, pairwise
from typing import Any

from tokenry.corpus.corpus import PORTION, Corpus
from tokenry.corpus.encoding import JobEncoder
from tokenry.corpus.jobs import Job
from tokenry.corpus.totals import FileTotals, by_file
from tokenry.corpus.workers import Task, Workers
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


def _count(task: Task, tokenizer: Tokenizer, options: dict[str, Any]) -> list[FileTotals]:
    encoder = JobEncoder(tokenizer, options, id_size=0)

    def count_blocks(job: Job) -> list[int]:
        """Return the number of tokens in each of a job's blocks."""
        result = encoder.encode(job, task.lines_before)
        if not job.closes:  # so its one text has no end yet
            return [result.ids.length]
        ends = memoryview(result.ends).cast("q")
        firsts = accumulate((len(block.lines) for block in job.blocks), initial=0)
        return [ends[last] - ends[first] for first, last in pairwise(firsts)]

    for job, counts in task.map(count_blocks, encoder.find_cut):
        for slice, tokens in zip(job.slices, counts, strict=True):
            task.file_totals[slice].tokens += tokens
    return task.file_totals
