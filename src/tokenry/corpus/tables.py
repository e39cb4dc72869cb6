"""Documents in a column of a CSV, TSV or Parquet file."""

import csv
from collections.abc import Iterator
from typing import Any

from tokenry.corpus.items import BLOCK, MAX_RECORD, Block, Reading, Skipped
from tokenry.corpus.records import (
    BadRecord,
    Record,
    decoded,
    found,
    in_blocks,
    missing,
    whole_lines,
)
from tokenry.corpus.slices import Progress, Slice, open_file
from tokenry.corpus.sources import file_errors
from tokenry.errors import FormatError

DIALECTS: dict[str, dict[str, Any]] = {
    "csv": {"delimiter": ","},
    "semicolon-csv": {"delimiter": ";"},
    "tsv": {"delimiter": "\t"},
    "raw-tsv": {"delimiter": "\t", "quoting": csv.QUOTE_NONE},
}


def read_csv(name: str, blocks: Iterator[bytes], reading: Reading, format: str) -> Iterator[Block]:
    return in_blocks(name, _cells(name, _rows(name, blocks, format), reading.field))


def _rows(
    name: str, blocks: Iterator[bytes], format: str
) -> Iterator[tuple[int, list[str] | ValueError]]:
    faults: list[ValueError] = []

    def lines() -> Iterator[str]:
        for _, block in whole_lines(name, blocks):
            for data in block:
                _, text = decoded(data, 0)
                if isinstance(text, ValueError):
                    faults.append(text)
                yield text if isinstance(text, str) else data.decode(errors="replace")

    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
    reader = csv.reader(lines(), strict=True, **DIALECTS[format])
    while True:
        line = reader.line_num + 1
        try:
            row = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            advice = "; if quotes are plain text, use --input-format raw-tsv" * (format == "tsv")
            fault = ValueError(f"the row's quotes or line ends are broken ({str(error)!r}){advice}")
            if reader.line_num > line:  # an open quote may have swallowed good rows
                raise BadRecord(Skipped(name, line, str(fault))) from None
            yield line, fault
        else:
            if any(cell.strip(" \t") for cell in row):
                yield line, faults[0] if faults else row
        faults.clear()


def _cells(
    name: str, rows: Iterator[tuple[int, list[str] | ValueError]], field: str
) -> Iterator[Record]:
    line, header = next(rows, (1, [field]))
    if isinstance(header, ValueError):
        raise BadRecord(Skipped(name, line, str(header)))
    header = [cell.strip() for cell in header]
    if header.count(field) != 1:
        reason = f"two columns are named {field!r}" if field in header else missing(field, header)
        advice = "the first row must name the columns, and --input-format says what divides them"
        raise BadRecord(Skipped(name, line, f"{reason}; {advice}"))
    column, width = header.index(field), len(header)
    for line, row in rows:
        if isinstance(row, ValueError):
            yield line, row
        elif len(row) < width or any(row[width:]):
            yield line, ValueError(f"the row has {len(row)} cells, not {width}; {found(header)}")
        else:
            yield line, row[column]


def read_parquet(slice: Slice, reading: Reading, progress: Progress) -> Iterator[Block]:
    """A row's number stands for its line."""
    name, batches = slice.file.name, _parquet_batches(slice, reading.field)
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


def _parquet_batches(slice: Slice, field: str) -> Iterator[tuple[int, list[Any], int, list[str]]]:
    """The first row's number, the texts, their share of the file's bytes, and the columns."""
    name = slice.file.name
    try:
        from pyarrow import parquet
    except ImportError:
        raise FormatError(f"to read {name!r}, run: pip install 'tokenry[parquet]'") from None
    if slice.compression or slice.file.size is None:
        raise FormatError(f"{name!r}: Parquet cannot be read as a stream; save it as a plain file")
    with open_file(slice.file) as file:
        table = parquet.ParquetFile(file, buffer_size=BLOCK, pre_buffer=False)
        fields = _parquet_fields(name, table.schema_arrow, field)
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


def _parquet_fields(name: str, schema: Any, field: str) -> list[str]:
    from pyarrow import types

    if field not in schema.names:
        raise FormatError(f"{name!r}: {missing(field, schema.names)}")
    kind = schema.field(field).type
    kind = kind.value_type if types.is_dictionary(kind) else kind
    if str(kind) not in ("string", "large_string", "string_view", "null"):
        raise FormatError(
            f"{name!r}: the field {field!r} is {kind}, not text; {found(schema.names)}"
        )
    return list(schema.names)
