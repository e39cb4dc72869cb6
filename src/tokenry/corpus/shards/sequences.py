"""What the sequences over shards share: lazy items and slices, and the checks of their options."""

from collections.abc import Iterable, Sequence
from typing import TypeVar, overload

from tokenry.errors import ArgumentError, Option
from tokenry.inputs.arguments import integer

Item = TypeVar("Item")


class LazySequence(Sequence[Item]):
    """A sequence that reads an item only when it is asked for. So does a slice of it."""

    def _at(self, index: int) -> Item:
        raise NotImplementedError

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> "View[Item]": ...
    def __getitem__(self, index: int | slice) -> "Item | View[Item]":
        rows = range(len(self))[index]
        return View(self, rows) if isinstance(rows, range) else self._at(rows)

    def __getitems__(self, indices: Iterable[int]) -> list[Item]:
        """Return the items of one batch. PyTorch's `DataLoader` reads them through this."""
        return [self[index] for index in indices]


class View(LazySequence[Item]):
    """A slice of a lazy sequence, which reads nothing until it is indexed. It pickles."""

    def __init__(self, whole: LazySequence[Item], rows: range) -> None:
        self._whole, self._rows = whole, rows

    def __len__(self) -> int:
        return len(self._rows)

    def _at(self, index: int) -> Item:
        return self._whole._at(self._rows[index])

    def __getitems__(self, indices: Iterable[int]) -> list[Item]:
        return self._whole.__getitems__(self._rows[index] for index in indices)

    def __repr__(self) -> str:
        return f"<{len(self)} from {self._whole!r}>"


def require_positive(**options: int) -> None:
    """Refuse an option that is not a whole number from 1 up."""
    for name, value in options.items():
        if integer(name, value) < 1:
            raise ArgumentError(Option(name), f" must be 1 or more, not {value!r}")


def require_rank(rank: int, world_size: int) -> None:
    """Refuse a rank that is not one of `world_size`."""
    require_positive(world_size=world_size)
    if integer("rank", rank) not in range(world_size):
        reason = f" must be from 0 to {world_size - 1}, not {rank!r}, since "
        raise ArgumentError(Option("rank"), reason, Option("world_size"), f" is {world_size}")
