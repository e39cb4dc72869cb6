"""The ids of many documents, in one flat array."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any, overload

from tokenry.engine.engine import AlignedResult, Result
from tokenry.forking import cached_property

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, eq=False, repr=False)
class Batch(Sequence["NDArray[np.int32]"]):
    """The ids of many documents, as `Tokenizer.encode_batch` gives them.

    It is a sequence with a row for each document. Row `i` is `ids[bounds[i]:bounds[i + 1]]`, a view
    that copies nothing.

    >>> batch = tokenry.load("openai-community/gpt2").encode_batch(["Hello world", "Hi"])
    >>> batch[0], batch.bounds
    (array([15496,   995], dtype=int32), array([0, 2, 3]))
    """

    # These are the engine's buffers. NumPy takes longer to import than a command takes to run, so
    # an array is laid over a buffer only when it is first asked for.
    _ids: Any
    _bounds: Any
    _offsets: Any = None
    _words: Any = None

    @staticmethod
    def of(result: Result) -> Batch:
        """Wrap a result of the engine, without copying it."""
        if isinstance(result, AlignedResult):
            return Batch(result.ids, result.ends, result.offsets, result.words)
        return Batch(result.ids, result.ends)

    @cached_property
    def ids(self) -> NDArray[np.int32]:
        """The ids of all the documents, one after another."""
        return _array(self._ids, "int32")

    @cached_property
    def bounds(self) -> NDArray[np.int64]:
        """The place in `ids` where each document starts, followed by the number of ids."""
        return _array(self._bounds, "int64")

    @cached_property
    def offsets(self) -> NDArray[np.int64] | None:
        """A row of start and end for each id, in code points of its document.

        A token of the template has (0, 0). This is None unless the call had `offsets=True`.
        """
        return None if self._offsets is None else _array(self._offsets, "int64").reshape(-1, 2)

    @cached_property
    def words(self) -> NDArray[np.int32] | None:
        """The number of each id's word in its document.

        A token of the template has -1. This is None unless the call had `offsets=True`.
        """
        return None if self._words is None else _array(self._words, "int32")

    def memory(self) -> tuple[memoryview, memoryview]:
        """Return `ids` and `bounds` as memory views, which need neither a copy nor NumPy."""
        ids, bounds = memoryview(self._ids).cast("B"), memoryview(self._bounds).cast("B")
        return ids.cast("i"), bounds.cast("q")

    def tolist(self) -> list[list[int]]:
        """Return each document's ids as a list of Python integers."""
        ids, bounds = self.memory()
        return [ids[start:end].tolist() for start, end in pairwise(bounds.tolist())]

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
        ids = self.ids
        return (ids[start:end] for start, end in pairwise(self.bounds.tolist()))

    def __reduce__(self) -> tuple[Any, ...]:
        return Batch, (self.ids, self.bounds, self.offsets, self.words)

    def __repr__(self) -> str:
        return f"<Batch of {len(self)} rows, {len(self.ids)} ids>"


def _array(buffer: Any, dtype: str) -> NDArray[Any]:
    import numpy as np

    return np.frombuffer(buffer, dtype)
