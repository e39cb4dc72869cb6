"""Documents in a column of a Parquet file."""

from collections.abc import Iterator
from typing import Any, BinaryIO

from tokenry.corpus.items import BLOCK, Block, RecordFault
from tokenry.corpus.options import Reading
from tokenry.corpus.readers.records import columns_named, missing_field, with_fields
from tokenry.corpus.readers.signatures import other_file_type
from tokenry.corpus.readers.slices import Slice
from tokenry.corpus.sources.identity import file_errors
from tokenry.corpus.sources.opening import open_contents, open_seekable
from tokenry.errors import FormatError, Option
from tokenry.extras import needs
from tokenry.progress import ProgressCallback

_MAGIC = b"PAR1"
# Parquet stores a repeated text once, so a column's stored size says little about its size in
# memory. Hence rows are unpacked in steps: first one, and then as many as should fill a block.
_MOST_ROWS = 256  # of a step, which bounds the memory where rows suddenly grow
_INDEX_ROWS = 1 << 16  # read at a time from a column whose type is a dictionary
# How the names of Arrow's types start, by the type that Python gets.
_TYPES = {
    str: ("string", "large_string", "null"),
    int: ("int", "uint"),
    float: ("float", "double"),
    bool: ("bool",),
}


def read_parquet(slice: Slice, reading: Reading, progress: ProgressCallback) -> Iterator[Block]:
    """Give the documents of a slice's row groups. A row's number stands for its line."""
    name, blocks = slice.file.name, _blocks(slice, reading)
    while True:
        with file_errors("read", name):
            block, size = next(blocks, (None, 0))
        if block is None:
            return
        progress(size)
        yield block


def _blocks(slice: Slice, reading: Reading) -> Iterator[tuple[Block, int]]:
    """Give each block, and its share of the file's bytes."""
    name, size = slice.file.name, slice.file.size or 0
    with needs("parquet", f"reading {name!r}"):
        from pyarrow import parquet
    with open_seekable(slice.file, _compression(slice)) as file:
        _refuse_other_file_type(name, file)
        table = parquet.ParquetFile(
            file, buffer_size=BLOCK, pre_buffer=False, page_checksum_verification=True
        )
        fields, total, before = table.schema_arrow.names, table.metadata.num_rows, 0
        field = _field(name, table.schema_arrow, reading)
        null = with_fields(f"the field {field!r} is null, not text", fields)
        for index in range(table.num_row_groups):
            rows = table.metadata.row_group(index).num_rows
            # A group belongs to the slice where it would start if all rows were the same size.
            if rows and (not slice.end or slice.start <= size * before // total < slice.end):
                first = before + 1
                for texts, has_nulls in _gathered(_steps(table, index, field)):
                    block = Block(name, texts, range(first, first + len(texts)))
                    if has_nulls:
                        values = (null if text is None else text for text in texts)
                        block = Block.of(name, enumerate(values, first))
                    yield block, size * len(texts) // total
                    first += len(texts)
            before += rows


def _compression(slice: Slice) -> str | None:
    """Return the codec around the file. A name like a.parquet.gzip may tell of the one inside."""
    if slice.compression and slice.file.size:
        with open_contents(slice.file, None) as (stored, _):
            if stored.read(len(_MAGIC)) == _MAGIC:
                return None
    return slice.compression


def _refuse_other_file_type(name: str, file: BinaryIO) -> None:
    file.seek(0)
    if (head := file.read(256)).startswith(_MAGIC):
        return
    advice = "; give its format with ", Option("input_format", "...")
    raise _refusal(
        name, other_file_type(head, None) or RecordFault("the file is not Parquet", advice)
    )


def _refusal(name: str, fault: RecordFault) -> FormatError:
    """Return the error for a fault of the whole file, which has no row to name."""
    return FormatError(f"{name!r}: {fault.reason}", *fault.advice)


def _steps(table: Any, group: int, field: str) -> Iterator[Any]:
    """Give a row group's column as Arrow arrays of a few rows."""
    from pyarrow import types

    if not types.is_dictionary(table.schema_arrow.field(field).type):
        for batch in table.iter_batches(1, [group], [field], use_threads=False):
            yield (step := batch[0])
            table.reader.set_batch_size(_rows_in_block(step))
        return
    # These rows are only indexes, and each batch of them brings a copy of the dictionary.
    for batch in table.iter_batches(_INDEX_ROWS, [group], [field], use_threads=False):
        start, rows = 0, 1
        while start < len(batch):
            yield (step := batch[0][start : start + rows].dictionary_decode())
            start, rows = start + rows, _rows_in_block(step)


def _rows_in_block(step: Any) -> int:
    """Return how many rows like these fill a block, up to the most that a step may have."""
    return int(max(1, min(_MOST_ROWS, len(step) * BLOCK // (step.get_total_buffer_size() + 1))))


def _gathered(steps: Iterator[Any]) -> Iterator[tuple[list[Any], bool]]:
    """Give the values in lists of about a block, each with whether it holds a null."""
    texts: list[Any] = []
    size = nulls = 0
    for step in steps:
        step_size = step.get_total_buffer_size()
        rows = len(step) if step_size < 2 * BLOCK else _rows_in_block(step)
        for at in range(0, len(step), rows):
            part = step if rows == len(step) else step[at : at + rows]
            texts += part.to_pylist()
            size, nulls = size + step_size * len(part) // len(step), nulls + part.null_count
            if size >= BLOCK:
                yield texts, nulls > 0
                texts, size, nulls = [], 0, 0
    if texts:
        yield texts, nulls > 0


def _field(name: str, schema: Any, reading: Reading) -> str:
    """Return the name that the file has for the wanted column."""
    from pyarrow import types

    match columns_named(reading.field, schema.names):
        case []:
            raise _refusal(name, missing_field(reading.field, schema.names))
        case [column]:
            field, kind = str(schema.names[column]), schema.types[column]
        case _:
            raise FormatError(f"{name!r}: two columns are named {reading.field!r}")
    kind = kind.value_type if types.is_dictionary(kind) else kind
    if not any(str(kind).startswith(_TYPES[each]) for each in reading.kinds):
        raise _refusal(name, with_fields(f"the field {field!r} is {kind}, not text", schema.names))
    return field
