"""Documents in a column of a Parquet file."""

from collections.abc import Iterator
from typing import Any

from tokenry.corpus.items import BLOCK, Block, Reading
from tokenry.corpus.records import found, missing
from tokenry.corpus.slices import Progress, Slice, open_file
from tokenry.corpus.sources import file_errors
from tokenry.errors import FormatError
from tokenry.extras import needs

# How the names of Arrow's types start, by the type that Python gets.
_TYPES = {
    str: ("string", "large_string", "null"),
    int: ("int", "uint"),
    float: ("float", "double"),
    bool: ("bool",),
}


def read_parquet(slice: Slice, reading: Reading, progress: Progress) -> Iterator[Block]:
    """A row's number stands for its line."""
    name, batches = slice.file.name, _batches(slice, reading)
    while True:
        with file_errors("read", name):
            batch = next(batches, None)
        if batch is None:
            return
        first, texts, size, fields = batch
        progress(size)
        if None in texts:
            null = ValueError(f"the field {reading.field!r} is null, not text; {found(fields)}")
            yield Block.of(name, enumerate((null if t is None else t for t in texts), first))
        else:
            yield Block(name, texts, range(first, first + len(texts)))


def _batches(slice: Slice, reading: Reading) -> Iterator[tuple[int, list[Any], int, list[str]]]:
    """The first row's number, the texts, their share of the file's bytes, and the columns."""
    name, field = slice.file.name, reading.field
    with needs("parquet", f"reading {name!r}"):
        from pyarrow import parquet
    if slice.compression or slice.file.size is None:
        raise FormatError(f"{name!r}: Parquet cannot be read as a stream; save it as a plain file")
    with open_file(slice.file) as file:
        table = parquet.ParquetFile(file, buffer_size=BLOCK, pre_buffer=False)
        fields = _fields(name, table.schema_arrow, reading)
        size, total, before = slice.file.size, table.metadata.num_rows, 0
        for index in range(table.num_row_groups):
            group = table.metadata.row_group(index)
            # A group belongs to the slice where it would start if all rows were the same size.
            if group.num_rows and 0 <= size * before // total - slice.start < slice.size:
                rows = max(1, min(4096, group.num_rows * BLOCK // (group.total_byte_size + 1)))
                first = before + 1
                for batch in table.iter_batches(rows, [index], [field], use_threads=False):
                    yield first, batch[0].to_pylist(), size * len(batch) // total, fields
                    first += len(batch)
            before += group.num_rows


def _fields(name: str, schema: Any, reading: Reading) -> list[str]:
    from pyarrow import types

    if (field := reading.field) not in schema.names:
        raise FormatError(f"{name!r}: {missing(field, schema.names)}")
    kind = schema.field(field).type
    kind = kind.value_type if types.is_dictionary(kind) else kind
    if not any(str(kind).startswith(_TYPES[each]) for each in reading.kinds):
        raise FormatError(
            f"{name!r}: the field {field!r} is {kind}, not text; {found(schema.names)}"
        )
    return list(schema.names)
