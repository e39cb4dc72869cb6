"""The ids of many documents, in one flat array."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, overload

from tokenry.engine.engine import AlignedResult, Result

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, eq=False, repr=False)
class Batch(Sequence["NDArray[np.int32]"]):
    """Row `i` is `ids[bounds[i]:bounds[i + 1]]`; indexing and iteration give rows as views.

    With offsets, `offsets[j]` is the (start, end) of `ids[j]` in its document, in code points, and
    `words[j]` is its word. A token of the template has (0, 0) and -1.
    """

    ids: NDArray[np.int32]
    bounds: NDArray[np.int64]
    offsets: NDArray[np.int64] | None = None
    words: NDArray[np.int32] | None = None

    @staticmethod
    def of(result: Result) -> Batch:
        import numpy as np

        ids, bounds = np.frombuffer(result.ids, np.int32), np.frombuffer(result.ends, np.int64)
        if not isinstance(result, AlignedResult):
            return Batch(ids, bounds)
        offsets = np.frombuffer(result.offsets, np.int64).reshape(-1, 2)
        return Batch(ids, bounds, offsets, np.frombuffer(result.words, np.int32))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @overload
    def __getitem__(self, index: int) -> NDArray[np.int32]: ...
    @overload
    def __getitem__(self, index: slice) -> list[NDArray[np.int32]]: ...
    def __getitem__(self, index: int | slice) -> NDArray[np.int32] | list[NDArray[np.int32]]:
        rows = range(len(self))[index]
        if isinstance(rows, range):
            return [self[row] for row in rows]
        return self.ids[self.bounds[rows] : self.bounds[rows + 1]]

    def __iter__(self) -> Iterator[NDArray[np.int32]]:
        return (self.ids[start:end] for start, end in pairwise(self.bounds.tolist()))

    def tolist(self) -> list[list[int]]:
        ids = self.ids.data
        return [ids[start:end].tolist() for start, end in pairwise(self.bounds.tolist())]

    def __repr__(self) -> str:
        return f"<Batch of {len(self)} rows, {len(self.ids)} ids>"
