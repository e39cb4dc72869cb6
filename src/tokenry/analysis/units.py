"""The units that `stats` counts: how each is found, and which count as the same type."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

from tokenry.analysis.characters import fold_case, is_punctuation
from tokenry.analysis.laws import TypeCounter
from tokenry.analysis.tokenizers import labeller
from tokenry.corpus import Block
from tokenry.corpus.encoding import JobEncoder
from tokenry.corpus.jobs import Job
from tokenry.text.ngrams import ngrams
from tokenry.tokenizer import OnUnknown, Tokenizer

Rows = list[list[str]]  # the units of each document
UnitFinder = Callable[[Block], Rows]


class Folding:
    """Maps an instance to its type: case may be folded, and punctuation may be left out."""

    def __init__(self, casefold: bool, punctuation: bool) -> None:
        self.casefold, self.punctuation = casefold, punctuation
        self._cached = lru_cache(1 << 18)(self._type_of)

    def _type_of(self, unit: str) -> str:
        if not self.punctuation and is_punctuation(unit):
            return ""
        return fold_case(unit) if self.casefold else unit

    def rows(self, rows: Rows) -> Rows:
        """Return each instance as its type, without those that are left out."""
        if self.punctuation and not self.casefold:
            return rows
        return [list(filter(None, map(self._cached, row))) for row in rows]

    def counts(self, counts: Mapping[str, int]) -> Counter[str]:
        """Add up counts of instances by their types."""
        folded = Counter[str]()
        for unit, count in counts.items():
            folded[self._type_of(unit)] += count
        del folded[""]
        return folded


class Ngrams(TypeCounter):
    """Counts word n-grams. One may span two passages of a document, but never two documents."""

    def __init__(self, n: int) -> None:
        super().__init__()
        ngrams([], n)  # refuses a bad n before any text is read
        self.n = n
        self._tail: list[str] = []

    def add_rows(self, rows: Rows, continues: bool) -> None:
        """Count the n-grams in each document's words, or in a passage that `continues` one."""
        rows = [self._tail + rows[0]] if continues else rows
        self.add(flat(map(" ".join, ngrams(row, self.n)) for row in rows))
        self._tail = rows[-1][max(len(rows[-1]) - self.n + 1, 0) :]


def token_finder(tokenizer: Tokenizer, on_unknown: OnUnknown) -> UnitFinder:
    """Return a function that gives the labels of all a block's tokens, as one row."""
    label = labeller(tokenizer)
    encoder = JobEncoder(tokenizer, {"add_special_tokens": False, "on_unknown": on_unknown})

    def find(block: Block) -> Rows:
        ids = encoder.encode(Job([block], [0]), threads=None).ids
        return [list(map(label, memoryview(ids).cast("i")))]

    return find


def flat(rows: Iterable[Iterable[str]]) -> list[str]:
    """Join rows into one list."""
    units: list[str] = []
    for row in rows:
        units += row
    return units
