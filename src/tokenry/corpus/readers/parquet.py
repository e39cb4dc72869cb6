"""Documents in a column of a Parquet file."""

from collections.abc import Iterator
from typing import Any

from tokenry.corpus.items import BLOCK, RawBlock
from tokenry.corpus.options import Reading
from tokenry.corpus.readers.chat_columns import column_for
from tokenry.corpus.readers.columns import (
    Column,
    Step,
    reading_footer,
    require_start,
    rows_in_block,
    with_progress,
)
from tokenry.corpus.readers.slices import Slice
from tokenry.corpus.sources.opening import open_contents, open_seekable
from tokenry.extras import needs
from tokenry.progress import ProgressCallback

_MAGIC = b"PAR1"
_INDEX_ROWS = 1 << 16  # read at a time from a column whose type is a dictionary


def read_parquet(slice: Slice, reading: Reading, progress: ProgressCallback) -> Iterator[RawBlock]:
    """Give the documents of a slice's row groups."""
    return with_progress(slice.file.name, _blocks(slice, reading), progress)


def _blocks(slice: Slice, reading: Reading) -> Iterator[tuple[RawBlock, int]]:
    """Give each block, and its share of the file's bytes."""
    name, size = slice.file.name, slice.file.size or 0
    with needs("parquet", f"reading {name!r}"):
        from pyarrow import parquet
    with open_seekable(slice.file, _compression(slice)) as file:
        require_start(name, file, (_MAGIC,), "Parquet")
        with reading_footer(name, file, _MAGIC):
            table = parquet.ParquetFile(
                file, buffer_size=BLOCK, pre_buffer=False, page_checksum_verification=True
            )
        column = column_for(name, table.schema_arrow, reading)
        total, before = table.metadata.num_rows, 0
        for index in range(table.num_row_groups):
            rows = table.metadata.row_group(index).num_rows
            # A group belongs to the slice where it would start if all rows were the same size.
            if rows and (not slice.end or slice.start <= size * before // total < slice.end):
                for block, count in column.blocks(_steps(table, index, column), before + 1):
                    yield block, size * count // total
            before += rows


def _compression(slice: Slice) -> str | None:
    """Return the codec around the file. A name like a.parquet.gzip may tell of the one inside."""
    if slice.compression and slice.file.size:
        with open_contents(slice.file, None) as (stored, _):
            if stored.read(len(_MAGIC)) == _MAGIC:
                return None
    return slice.compression


def _steps(table: Any, group: int, column: Column) -> Iterator[Step]:
    """Give a row group's column as Arrow arrays of a few rows."""
    # A dictionary's rows are only indexes, and each batch of them brings a copy of the dictionary.
    rows = _INDEX_ROWS if column.is_dictionary else 1
    names = [".".join(path) for path in column.paths]
    for batch in table.iter_batches(rows, [group], names, use_threads=False):
        yield from column.steps(array := column.of(batch))
        if not column.is_dictionary:
            table.reader.set_batch_size(rows_in_block(len(array), array.get_total_buffer_size()))
