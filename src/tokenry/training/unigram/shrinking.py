"""Shrinks the seed vocabulary to its final size, by rounds of EM and of pruning in turn."""

from collections.abc import Callable, Collection, Iterator
from typing import Any

import numpy as np

from tokenry.training.unigram.lattice import Lattice

PRUNED_SHARE = 0.25  # of the candidates, in each round
LEAST_COUNT = 0.01


class Shrinker:
    """Chooses `room` tokens besides the `kept` ones, and never a `barred` one.

    A letter that is pruned stays in the lattice, marked in `as_bytes`, where it stands for its
    bytes. Unless the model is `byte_level`, each letter of a longer token has to be a token too.
    """

    def __init__(
        self,
        lattice: Lattice,
        room: int,
        kept: Collection[str],
        barred: Collection[str],
        byte_level: bool,
    ) -> None:
        self.lattice, self.room, self.byte_level = lattice, room, byte_level
        self.kept, self.as_bytes = self._among(kept), np.zeros(len(lattice.candidates), bool)
        self._drop(self._among(barred) & ~self.kept)

    def learn(self, report: Callable[[int, int], None]) -> Iterator[tuple[str, float]]:
        """The tokens, with the logarithms of their probabilities. `report` is told of progress."""
        total = self._excess()
        self._maximize()
        self._iterate()
        while (excess := self._excess()) > 0:
            self._iterate()
            self._prune(min(excess, 1 + int(PRUNED_SHARE * (excess + self.room))))
            report(total - self._excess(), total)
        self._iterate()
        self._iterate()
        scores = self.lattice.candidates["score"].tolist()
        return ((self.lattice.text(at), scores[at]) for at in np.flatnonzero(~self.as_bytes))

    def _excess(self) -> int:
        """How many more candidates have to be pruned."""
        return int(np.count_nonzero(~self.kept & ~self.as_bytes)) - self.room

    def _iterate(self) -> None:
        """One round of EM."""
        self.lattice.expect()
        self._maximize()

    def _maximize(self) -> None:
        """The M step. Taking a half off each count is close to a sparse Bayesian prior."""
        table = self.lattice.candidates
        counts = np.maximum(table["count"] - 0.5, LEAST_COUNT)
        table["score"] = np.log(counts / counts.sum())
        table["score"][self.as_bytes] = self._sizes(self.as_bytes) * -np.log(2 + counts.sum())

    def _prune(self, count: int) -> None:
        """Drop the `count` candidates that save the fewest tokens.

        A longer candidate is taken to save one token with each use, and a letter one less than its
        bytes. That compresses text about 2% better than ranking them by the loss in likelihood.
        """
        table = self.lattice.candidates
        is_letter, savings = table["length"] == 1, table["count"].copy()
        savings[is_letter] *= self._sizes(is_letter) - 1
        free = np.flatnonzero(~self.kept & ~self.as_bytes & ~self._needed_letters())
        chosen = np.zeros(len(table), bool)
        chosen[free[np.argsort(savings[free], kind="stable")[:count]]] = True
        self._drop(chosen)

    def _sizes(self, chosen: Any) -> Any:
        """The bytes in each of these letters."""
        letters = self.lattice.letters[self.lattice.candidates["start"][chosen]]
        return np.searchsorted([0, 0x80, 0x800, 0x10000], letters, "right")

    def _needed_letters(self) -> Any:
        """Which candidates are letters that some longer candidate holds, and so must stay."""
        table, letters = self.lattice.candidates, self.lattice.letters
        used = np.zeros(0x110000, bool)
        starts, lengths = table["start"], table["length"]
        for offset in range(0 if self.byte_level else lengths.max(initial=0)):
            longer = lengths > max(offset, 1)
            starts, lengths = starts[longer], lengths[longer]
            used[letters[starts + offset]] = True
        return (table["length"] == 1) & used[letters[table["start"]]]

    def _drop(self, chosen: Any) -> None:
        stays = ~chosen | (self.lattice.candidates["length"] == 1)
        self.lattice.keep(stays.tobytes())
        self.kept, self.as_bytes = self.kept[stays], (self.as_bytes | chosen)[stays]

    def _among(self, texts: Collection[str]) -> Any:
        """Which candidates are one of these texts."""
        table, texts = self.lattice.candidates, set(texts)
        # The first letter and the length, as one number, rule out most without making a string.
        shapes = self.lattice.letters[table["start"]].astype(np.int64) << 32 | table["length"]
        found = np.isin(shapes, [ord(text[0]) << 32 | len(text) for text in texts])
        found[found] = [self.lattice.text(at) in texts for at in np.flatnonzero(found)]
        return found
