"""Whole documents packed into rows of one length, with labels and positions for training."""

from __future__ import annotations

from itertools import chain, islice
from typing import TYPE_CHECKING, Literal, get_args

import numpy as np
from xxhash import xxh3_64_intdigest

from tokenry.corpus.shards.fitting import MOST_DOCUMENTS, best_fit
from tokenry.corpus.shards.layouts import Array
from tokenry.corpus.shards.sequences import LazySequence
from tokenry.corpus.shards.shuffling import Shuffle
from tokenry.errors import ArgumentError, Option

if TYPE_CHECKING:
    from tokenry.corpus.shards.dataset import Shards

IGNORED = -100  # the label that PyTorch's cross-entropy passes over
TooLong = Literal["error", "drop", "cut"]


class Packed(LazySequence[dict[str, Array]]):
    """One rank's rows, each a dict of "input_ids", "labels" and "position_ids". It pickles.

    For all the ranks together, `fill` is the share of the rows that is not padding, and `dropped`
    and `cut` count the documents that were too long. `repeated` counts the rows that a second rank
    also gets, which happens only if the documents are too few to make up the ranks' rows.
    """

    def __init__(
        self,
        shards: Shards,
        length: int,
        seed: int | None,
        rank: int,
        world_size: int,
        too_long: TooLong,
    ) -> None:
        self._shards, self._length = shards, length
        lengths, self.dropped, self.cut = _fitting_lengths(shards, length, too_long)
        tokens = int(lengths.sum(dtype=np.int64))
        key = None if seed is None else xxh3_64_intdigest(b"%d" % seed)
        self._documents, bounds = best_fit(lengths, length, key)
        self._bounds = _with_more_rows(bounds, -(len(bounds) - 1) % world_size)
        self._rows = len(self._bounds) - 1
        self.repeated = -self._rows % world_size
        self.fill = tokens / (self._rows * length) if self._rows else 0.0
        self._places = range(rank, self._rows + self.repeated, world_size)
        self._order = None if seed is None else Shuffle(self._rows, seed)

    def __len__(self) -> int:
        return len(self._places)

    def documents(self, index: int) -> list[int]:
        """Return the numbers of a row's documents, in its order, as `shards.source` takes them."""
        row = self._places[index] % self._rows
        if self._order is not None:
            row = self._order[row]
        numbers: list[int] = self._documents[self._bounds[row] : self._bounds[row + 1]].tolist()
        return numbers

    def _at(self, index: int) -> dict[str, Array]:
        length = self._length
        ids, learned = np.zeros(length, np.int64), np.zeros(length, np.bool_)
        counting = np.arange(length, dtype=np.int64)
        positions = np.empty_like(counting)
        start = 0
        for number in self.documents(index):
            document, mask = self._shards._with_mask(number)
            end = min(start + len(document), length)
            ids[start:end] = document[:length]
            # A first id would be predicted from the document before it.
            learned[start + 1 : end] = True if mask is None else mask[1:length]
            positions[start:end] = counting[: end - start]
            start = end
        positions[start:] = counting[: length - start]  # the padding is one more sequence
        labels = np.where(learned, ids, IGNORED)
        return {"input_ids": ids, "labels": labels, "position_ids": positions}

    def __repr__(self) -> str:
        counts = {"dropped": self.dropped, "cut": self.cut, "repeated": self.repeated}
        notes = "".join(f", {count} {name}" for name, count in counts.items() if count)
        return f"<Packed: {len(self)} of {self._length} ids, {self.fill:.1%} full{notes}>"


def _fitting_lengths(shards: Shards, length: int, too_long: TooLong) -> tuple[Array, int, int]:
    """Return the ids that each document puts in a row, and how many are dropped and cut."""
    if too_long not in get_args(TooLong):
        raise ArgumentError(Option("too_long"), f" is 'error', 'drop' or 'cut', not {too_long!r}")
    if len(shards) > MOST_DOCUMENTS:
        raise ArgumentError(f"at most {MOST_DOCUMENTS:,} documents can be packed; use windows")
    lengths = np.empty(len(shards), np.uint32)
    count = cut = longest = longest_at = 0
    for first, own in shards._lengths():
        if own.max() > longest:
            longest, longest_at = int(own.max()), first + int(own.argmax())
        long = np.flatnonzero(own > length)
        own[long] = 0
        if too_long == "cut":
            kept = [row for row in long.tolist() if _learns_within(shards, first + row, length)]
            own[kept] = length
            cut += len(kept)
        lengths[first : first + len(own)] = own
        count += len(long)
    if count and too_long == "error":
        kind = "chats" if shards.manifest.options.chat else "documents"
        raise ArgumentError(
            f"{count:,} of {len(shards):,} {kind} {'is' if count == 1 else 'are'} longer than a "
            f"row of {length:,} ids; the longest, number {longest_at}, has {longest:,}; "
            "use longer rows, or pass ",
            Option("too_long", "drop"),
            " or ",
            Option("too_long", "cut"),
        )
    return lengths, count - cut, cut


def _learns_within(shards: Shards, number: int, length: int) -> bool:
    """Tell whether a document's start has anything to learn. A row without has a loss of NaN."""
    _, mask = shards._with_mask(number)
    return mask is None or bool(mask[1:length].any())


def _with_more_rows(bounds: Array, more: int) -> Array:
    """Make up to `more` new rows, by giving documents of the last rows a row of their own."""
    if not more:
        return bounds
    shared = np.flatnonzero(np.diff(bounds) > 1)[::-1]
    places = chain.from_iterable(range(bounds[row] + 1, bounds[row + 1]) for row in shared)
    added = np.array(sorted(islice(places, more)), bounds.dtype)
    return np.insert(bounds, np.searchsorted(bounds, added), added)
