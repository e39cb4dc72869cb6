"""Documents in a column of an Arrow file: a stream, as `datasets` saves, or one with a footer."""

from collections.abc import Iterator
from typing import Any

from tokenry.corpus.items import RawBlock
from tokenry.corpus.options import Reading
from tokenry.corpus.readers.chat_columns import column_for
from tokenry.corpus.readers.columns import Column, reading_footer, require_start, with_progress
from tokenry.corpus.readers.slices import Slice
from tokenry.corpus.sources.opening import open_seekable
from tokenry.errors import FileError
from tokenry.extras import needs
from tokenry.progress import ProgressCallback

_FILE_MAGIC = b"ARROW1"
_STREAM_START = b"\xff\xff\xff\xff"  # which comes before each of a stream's messages
_AS_BYTES = {"string": "binary", "large_string": "large_binary", "string_view": "binary_view"}


def read_arrow(slice: Slice, reading: Reading, progress: ProgressCallback) -> Iterator[RawBlock]:
    """Give the documents of a whole file. Each of its batches of rows is read at once."""
    return with_progress(slice.file.name, _blocks(slice, reading), progress)


def _blocks(slice: Slice, reading: Reading) -> Iterator[tuple[RawBlock, int]]:
    """Give each block, and how many more of the file's bytes were read for it."""
    name, done = slice.file.name, 0
    with needs("parquet", f"reading {name!r}"):
        from pyarrow import ipc
    with open_seekable(slice.file, slice.compression) as file:
        head = require_start(name, file, (_FILE_MAGIC, _STREAM_START), "Arrow")
        options = ipc.IpcReadOptions(use_threads=False)
        if head.startswith(_FILE_MAGIC):
            with reading_footer(name, file, _FILE_MAGIC):
                reader = ipc.open_file(file, options=options)
            batches = map(reader.get_batch, range(reader.num_record_batches))
        else:
            reader = batches = ipc.open_stream(file, options=options)
        column = column_for(name, reader.schema, reading)
        steps = (step for batch in batches for step in column.steps(_checked(column, batch)))
        for block, _ in column.blocks(steps, 1):
            position = max(done, min(file.tell(), slice.size))
            yield block, position - done
            done = position
        # Zeros end a stream, so PyArrow stops without a word where a download has left a hole.
        if head.startswith(_STREAM_START) and file.read(1):
            raise FileError(
                f"cannot read {name!r}: it goes on after the end of its Arrow stream, so it is "
                "damaged, or several files were joined; download or write it again"
            )


def _checked(column: Column, batch: Any) -> Any:
    """Return the column of a batch. PyArrow trusts a file's sizes and offsets unless asked."""
    for path in column.paths:
        batch.column(path[0]).validate()
    array = column.of(batch)
    # As bytes, so that a text which is not UTF-8 is a bad record and not a damaged file.
    as_bytes = _AS_BYTES.get(str(array.type))
    (array.view(as_bytes) if as_bytes else array).validate(full=True)
    return array
