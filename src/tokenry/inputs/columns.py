"""The texts of a batch, which may be a column of Arrow, pandas or Polars with nulls among them."""

from collections.abc import Iterable
from typing import Any, Protocol

from tokenry.errors import ArgumentTypeError
from tokenry.inputs.arguments import several


class Column(Protocol):
    """A column that offers Arrow's C interface, and need not be iterable."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


def texts_and_nulls(texts: Any) -> tuple[Iterable[Any], bytes | None]:
    """Return the texts that are not null, and a byte for each row that is 1 for a null.

    The second is None if no row is null. Only a column can have nulls.
    """
    if type(texts) is list:
        return texts, None
    kind = type(texts)
    if hasattr(kind, "isna"):
        return _from_pandas(several(texts, "texts"))
    if hasattr(kind, "__arrow_c_stream__") or hasattr(kind, "__arrow_c_array__"):
        from tokenry.arrow.importing import read_column

        return read_column(several(texts, "texts") if isinstance(texts, Iterable) else texts)
    return several(texts, "texts"), None


def _from_pandas(column: Any) -> tuple[Iterable[Any], bytes | None]:
    """Read a Series, an Index or one of their arrays.

    Every Series offers Arrow's interface. But one that is not stored in Arrow would need PyArrow,
    to make a copy, and that refuses some texts that Python can hold.
    """
    if getattr(column.dtype, "storage", "").startswith("pyarrow"):
        return texts_and_nulls(getattr(column, "array", column).__arrow_array__())
    nulls = column.isna()
    if not nulls.any():
        return column, None
    for row, (text, is_null) in enumerate(zip(column, nulls, strict=True)):
        # The engine would refuse it too, but with its number among the rows that are not null.
        if not is_null and not isinstance(text, (str, bytes, bytearray, memoryview)):
            kind = type(text).__name__
            raise ArgumentTypeError(f"texts[{row}]: a text must be str or bytes, not {kind}")
    return column.dropna(), bytes(nulls.tolist())
