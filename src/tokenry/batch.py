"""The ids of many documents, in one flat array."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import pairwise
from operator import sub
from typing import TYPE_CHECKING, Any, NoReturn, overload

from tokenry.engine.engine import AlignedResult, Result
from tokenry.errors import ArgumentError
from tokenry.forking import cached_property

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    # `Any` stands for None, which only a column gives, so that other callers need not check for it.
    Row = NDArray[np.int32] | Any

_set = object.__setattr__


# It must not derive from `Sequence`: Polars would then copy it row by row, and fail at a null.
class Batch:
    """The ids of many documents, as `Tokenizer.encode_batch` gives them.

    It is a sequence with a row for each document. Row `i` is `ids[bounds[i]:bounds[i + 1]]`, a view
    that copies nothing, or None if the text was a column's null. It is also an Arrow column of
    lists, which `pyarrow.array` and `polars.Series` take with no copy.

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
    _nulls: Any = None

    def __init__(
        self,
        ids: ArrayLike,
        bounds: ArrayLike,
        offsets: ArrayLike | None = None,
        words: ArrayLike | None = None,
        nulls: ArrayLike | None = None,
    ) -> None:
        """Make a batch from its arrays. One that already has the right type is not copied."""
        import numpy as np

        ids, bounds = np.ascontiguousarray(ids, "int32"), np.ascontiguousarray(bounds, "int64")
        # An Arrow library trusts these, and would read outside the arrays.
        if not len(bounds) or (np.diff(bounds, prepend=0, append=len(ids)) < 0).any():
            raise ArgumentError(f"bounds must be rising places in the {len(ids)} ids")
        if nulls is not None and np.size(nulls) != len(bounds) - 1:
            raise ArgumentError(f"nulls must have an item for each of the {len(bounds) - 1} rows")
        vars(self).update(
            _ids=ids,
            _bounds=bounds,
            _offsets=None if offsets is None else np.ascontiguousarray(offsets, "int64"),
            _words=None if words is None else np.ascontiguousarray(words, "int32"),
            _nulls=None if nulls is None else np.ascontiguousarray(nulls, "bool"),
        )

    @staticmethod
    def of(result: Result, nulls: bytes | None = None) -> Batch:
        """Wrap a result of the engine, without copying it. It has no rows for the `nulls`."""
        batch = Batch.__new__(Batch)
        _set(batch, "_ids", result.ids)
        _set(batch, "_bounds", result.ends)
        if type(result) is AlignedResult:
            vars(batch).update(_offsets=result.offsets, _words=result.words)
        if nulls is not None:
            vars(batch).update(_bounds=_with_empty_rows(result.ends, nulls), _nulls=nulls)
        return batch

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

    @cached_property
    def nulls(self) -> NDArray[np.bool_] | None:
        """Whether each row is null, and so has no ids. This is None unless a column had nulls."""
        return None if self._nulls is None else _array(self._nulls, "bool")

    def memory(self) -> tuple[memoryview, memoryview]:
        """Return `ids` and `bounds` as memory views, which need neither a copy nor NumPy."""
        ids, bounds = memoryview(self._ids).cast("B"), memoryview(self._bounds).cast("B")
        return ids.cast("i"), bounds.cast("q")

    def tolist(self) -> list[list[int] | Any]:
        """Return each document's ids as a list of Python integers, or None for a null."""
        ids, bounds = self.memory()
        rows = [ids[start:end].tolist() for start, end in pairwise(bounds.tolist())]
        return rows if self._nulls is None else list(_or_none(rows, self._nulls))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        rows = range(len(self))[index]
        if isinstance(rows, range):
            return [self[row] for row in rows]
        if self._nulls is not None and self._nulls[rows]:
            return None
        return self.ids[self.bounds[rows] : self.bounds[rows + 1]]

    def __iter__(self) -> Iterator[Row]:
        ids = self.ids
        rows = (ids[start:end] for start, end in pairwise(self.bounds.tolist()))
        return rows if self._nulls is None else _or_none(rows, self._nulls)

    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]:
        from tokenry.arrow.exporting import export

        return export(self.ids, self.bounds, self.nulls, requested_schema)

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError(f"a Batch is immutable, so {name!r} cannot be changed")

    def __delattr__(self, name: str) -> NoReturn:
        self.__setattr__(name)

    def __getstate__(self) -> dict[str, Any]:
        """Stored pickles hold these keywords of the constructor, so they keep their names."""
        return {
            name: getattr(self, name) for name in ("ids", "bounds", "offsets", "words", "nulls")
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        Batch.__init__(self, **state)

    def __repr__(self) -> str:
        return f"<Batch of {len(self)} rows, {len(self.ids)} ids>"


def counts_of(result: Result, nulls: bytes | None) -> list[int | Any]:
    """Return the number of ids in each row of a result, with None for each of the `nulls`."""
    ends = memoryview(result.ends).cast("q")
    counts = map(sub, ends[1:], ends)
    return list(counts) if nulls is None else [None if null else next(counts) for null in nulls]


def _with_empty_rows(bounds: Any, nulls: bytes) -> NDArray[np.int64]:
    """Put in a row for each null: the bounds 0 2 3 and the nulls 0 1 0 give 0 2 2 3."""
    texts_before = (~_array(b"\1" + nulls, "bool")).cumsum()
    return _array(bounds, "int64").take(texts_before)


def _or_none(rows: Iterable[Any], nulls: Iterable[object]) -> Iterator[Any]:
    return (None if null else row for row, null in zip(rows, nulls, strict=True))


def _array(buffer: Any, dtype: str) -> NDArray[Any]:
    import numpy as np

    return np.frombuffer(buffer, dtype)
