"""From a source to the counts of its pieces, in parallel and under a cap on memory.

The source alone decides how it is divided and in which order the parts are added up. So the
counts, and what is dropped, are the same for any number of workers.
"""

import re
from bisect import bisect
from collections.abc import Mapping
from numbers import Integral
from typing import Any

import msgspec

from tokenry.corpus import Corpus, Reading
from tokenry.corpus.jobs import Job
from tokenry.corpus.skips import Skips
from tokenry.corpus.totals import FileTotals, by_file
from tokenry.corpus.workers import Task, Workers
from tokenry.errors import ArgumentError, Option
from tokenry.training.counting.counter import Counter
from tokenry.training.counting.counts import PieceCounts
from tokenry.unicode import well_formed

BATCH = 1 << 22  # bytes whose snippets are counted together
# The memory that training needs for each distinct piece, and for each byte of one.
PIECE_COST, BYTE_COST = 64, 40
DEFAULT_MAX_MEMORY = "4GB"
MOST_MEMORY = 50 * 10**9  # merging numbers the symbols in 32 bits


class Summary(msgspec.Struct):
    """What training has counted."""

    documents: int = 0
    """The number of documents that were read."""
    size: int = 0
    """The bytes of all the pieces, repeats included."""
    dropped: int = 0
    """The bytes of those that were dropped to stay under `max_memory`."""
    distinct: int = 0
    """The number of distinct pieces that were kept."""
    skipped: Skips = msgspec.field(default_factory=Skips)
    """The records that were skipped."""


class Counts:
    """Counts of pieces that fit in `max_memory` bytes, and the bytes dropped to keep them so."""

    def __init__(self, max_memory: int) -> None:
        self.max_memory, self.pieces, self.dropped = max_memory, PieceCounts(), 0

    def add(self, pieces: PieceCounts, dropped: int = 0) -> None:
        """Add more counts. This may keep `pieces`, so the caller must not use them again."""
        self.dropped += dropped
        if self.pieces:
            self.pieces.update(pieces)
        else:
            self.pieces = pieces
        if PIECE_COST * len(self.pieces) + BYTE_COST * self.pieces.size > self.max_memory:
            self._drop_rarest()

    def _drop_rarest(self) -> None:
        """Free a quarter of the room. Hashes settle ties, to favour no part of the source."""
        import numpy

        counts, sizes, hashes = numpy.frombuffer(self.pieces.rows(), numpy.uint64).reshape(-1, 3).T
        # One sortable key stands for (-count, hash). Its high half is the count as a 32-bit float,
        # whose bits sort as it does, inverted so that the commonest piece has the least key. Its
        # low half is the high half of the hash.
        keys = (~counts.astype("f4").view("u4")).astype("u8") << 32 | hashes >> 32
        costs, ranked = PIECE_COST + BYTE_COST * sizes, numpy.sort(keys)
        room = self.max_memory * 3 // 4
        # Find the first key at which the pieces up to it no longer fit, and keep those before it.
        kept = keys < ranked[bisect(ranked, room, key=lambda bar: costs @ (keys <= bar))]
        self.dropped += int((counts * sizes)[~kept].sum())
        before, self.pieces = self.pieces, PieceCounts()
        self.pieces.update(before, kept.tobytes())


def count(
    source: Any,
    reading: Reading,
    counter: Counter,
    workers: Workers,
    max_memory: int,
    summary: Summary,
) -> PieceCounts:
    """Count the pieces of a source or of a table of word counts, and add to the `summary`."""
    counts = Counts(max_memory)
    if isinstance(source, Mapping):
        counts.add(counter.split(_table(source)))
    else:
        files = []
        portions = Corpus(source, reading).portions(BATCH)
        for pieces, dropped, file_totals in workers.map(
            _count_portion, portions, counter, max_memory
        ):
            counts.add(pieces, dropped)
            files += file_totals
        for file in by_file(files):
            summary.documents += file.documents
            summary.skipped.add_after(0, file.skipped)
    summary.size += counts.pieces.total() + counts.dropped
    summary.dropped += counts.dropped
    return counts.pieces


def _count_portion(
    task: Task, counter: Counter, max_memory: int
) -> tuple[PieceCounts, int, list[FileTotals]]:
    """Return the counts of a task's portion, the bytes dropped, and its files' totals."""
    counts = Counts(max_memory)

    def count_job(job: Job) -> PieceCounts:
        return counter.count(job.texts(), job.opens)

    # A portion of a file that is divided has about BATCH bytes, and should stay in one job.
    for _, pieces in task.map(count_job, counter.scanner.last_cut, job_size=BATCH * 5 // 4):
        counts.add(pieces)
    return counts.pieces, counts.dropped, task.file_totals


def _table(words: Mapping[Any, Any]) -> PieceCounts:
    """Check a table of word counts, and return it as counts of texts."""
    for word, number in words.items():
        if not (isinstance(word, str) and isinstance(number, Integral) and int(number) >= 0):
            raise ArgumentError(
                "a table of word counts maps each string to a whole number that is not negative,"
                f" not {word!r:.60} to {number!r:.60}"
            )
    if sum(len(word) * int(number) for word, number in words.items()) >= 2**60:
        raise ArgumentError("the table stands for more than 2**60 characters; scale it down")
    return PieceCounts((well_formed(word), n) for word, n in words.items())


def parse_memory(amount: int | str) -> int:
    """Return a size as bytes, but no more than `MOST_MEMORY`.

    >>> parse_memory("1.5GB"), parse_memory("2 MiB")
    (1500000000, 2097152)
    """
    found = re.fullmatch(r"(?i)\s*([0-9]{1,18}(?:\.[0-9]+)?)\s*(?:([kmgt])(i?))?b?\s*", str(amount))
    if found:
        power = "kmgt".index(found[2].lower()) + 1 if found[2] else 0
        if size := int(float(found[1]) * (1024 if found[3] else 1000) ** power):
            return min(size, MOST_MEMORY)
    raise ArgumentError(
        Option("max_memory"), f" must be a size such as 500MB or 8GB, not {amount!r:.60}"
    )
