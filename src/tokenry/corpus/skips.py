"""Keeping and reporting the records that were skipped, of which there may be millions."""

import json
import warnings
import zlib
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise

import msgspec

from tokenry.corpus.items import Skipped
from tokenry.errors import Option, TokenryWarning

_BATCH = 1 << 14  # records that are compressed together


class _Batch(msgspec.Struct, frozen=True):
    """Some records as compressed JSON.

    Each has its distance in lines from the one before, and the first lies at `line`. Distances
    compress better than line numbers, and stay right when the whole batch is moved.
    """

    line: int
    packed: bytes


class Skips(msgspec.Struct):
    """A list of `Skipped` that takes about a byte for each, since their reasons repeat."""

    count: int = 0
    batches: list[_Batch] = []

    def extend(self, records: Iterable[Skipped]) -> None:
        """Add records to the end of the list."""
        records = iter(records)
        while batch := list(islice(records, _BATCH)):
            rows = [
                (record.file, record.line - before.line, record.reason, *record.advice)
                for before, record in pairwise([batch[0], *batch])
            ]
            data = json.dumps(rows).encode()  # unlike msgspec, it takes a name that is not UTF-8
            self.batches.append(_Batch(batch[0].line, zlib.compress(data)))
            self.count += len(batch)

    def add_after(self, lines: int, other: "Skips") -> None:
        """Add the records of a slice that comes after so many `lines` of its file."""
        self.batches += [_Batch(lines + batch.line, batch.packed) for batch in other.batches]
        self.count += other.count

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[Skipped]:
        for batch in self.batches:
            line = batch.line
            for file, distance, reason, *advice in json.loads(zlib.decompress(batch.packed)):
                line += distance
                parts = [part if isinstance(part, str) else Option(*part) for part in advice]
                yield Skipped(file, line, reason, tuple(parts))


def warn_skipped(records: Iterable[Skipped]) -> None:
    """Warn of each record. Unlike `warnings.warn`, this does not keep the messages in memory."""
    for record in records:
        warning = TokenryWarning("skipped ", *record.message())
        warnings.warn_explicit(warning, TokenryWarning, __name__, 0, __name__)
