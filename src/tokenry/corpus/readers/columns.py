"""Documents in a column of Arrow arrays, which is what PyArrow makes of Parquet and Arrow files."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, BinaryIO

from tokenry.arrow.importing import read_column
from tokenry.corpus.items import BLOCK, Block, RawBlock, RecordFault
from tokenry.corpus.options import ChatReading, Reading
from tokenry.corpus.readers.records import (
    columns_named,
    decoded,
    is_chat,
    is_message,
    missing_field,
    or_use_chat,
    with_fields,
)
from tokenry.corpus.readers.signatures import other_file_type
from tokenry.corpus.sources.identity import file_errors
from tokenry.errors import FileError, FormatError, Option
from tokenry.progress import ProgressCallback

# A repeated text may be stored once, so a column's stored size says little about its size in
# memory. Hence rows are unpacked in steps: first one, and then as many as should fill a block.
_MOST_ROWS = 256  # of a step, which bounds the memory where rows suddenly grow
# How the names of Arrow's types start, by the type that Python gets.
_TYPES = {
    str: ("string", "large_string", "null"),
    int: ("int", "uint"),
    float: ("float", "double"),
    bool: ("bool",),
}

Step = tuple[Any, int]  # an array, and its size in bytes


class Column(ABC):
    """The part of a file that holds the documents. A row's number stands for its line.

    `paths` has the name of each column to read and, if it lies inside structs, theirs before it.
    """

    name: str
    paths: list[list[str]]
    is_dictionary = False
    _is_view = False

    @abstractmethod
    def of(self, batch: Any) -> Any:
        """Return the array that holds the documents of a batch of rows."""

    @abstractmethod
    def block(self, arrays: list[Any], first: int) -> Block:
        """Make a block of the documents in some arrays, from row `first` on."""

    def steps(self, array: Any) -> Iterator[Step]:
        """Give an array of any length in parts of about a block or less, each with its size."""
        if self._is_view:
            array = array.cast("large_string")
        if not self.is_dictionary:
            yield from _divided(array)
            return
        start, rows = 0, 1
        while start < len(array):
            step = array[start : start + rows].dictionary_decode()
            yield step, (size := step.get_total_buffer_size())
            start, rows = start + rows, rows_in_block(rows, size)

    def blocks(self, steps: Iterable[Step], first: int) -> Iterator[tuple[RawBlock, int]]:
        """Gather steps into blocks, and give each with its number of rows, from row `first` on."""
        arrays, size, rows = [], 0, 0
        for array, array_size in steps:
            arrays.append(array)
            size, rows = size + array_size, rows + len(array)
            # A step that is meant to fill a block may fall just short.
            if rows and size >= BLOCK * 3 // 4:
                yield RawBlock(size, partial(self.block, arrays, first)), rows
                arrays, size, rows, first = [], 0, 0, first + rows
        if rows:
            yield RawBlock(size, partial(self.block, arrays, first)), rows


class TextColumn(Column):
    """The one column of a file that holds the texts."""

    def __init__(self, name: str, schema: Any, reading: Reading) -> None:
        from pyarrow import types

        self.name = name
        self.path, kind = find(name, list(schema), reading)
        self.paths = [self.path]
        self.is_dictionary = types.is_dictionary(kind)
        self._is_view = str(kind) == "string_view"
        kind = kind.value_type if self.is_dictionary else kind
        self._is_text = "string" in str(kind)
        field, fields = ".".join(self.path), _paths(list(schema))
        if not any(str(kind).startswith(_TYPES[each]) for each in reading.kinds):
            fault = with_fields(f"the field {field!r} is {kind}, not text", fields)
            raise refusal(name, or_use_chat(fault, _has_chat(list(schema))))
        self._null = with_fields(f"the field {field!r} is null, not text", fields)

    def of(self, batch: Any) -> Any:
        """Return this column of a batch of rows. A value inside a null struct is null."""
        array = batch.column(self.path[0])
        for step in self.path[1:]:
            array = array.flatten()[array.type.get_field_index(step)]
        return array

    def block(self, arrays: list[Any], first: int) -> Block:
        """Make a block that views an array's own bytes, unless some value is not good text."""
        from pyarrow import concat_arrays

        with file_errors("read", self.name):
            array = concat_arrays(arrays) if arrays[1:] else arrays[0]
            if self._is_text:
                if not array.null_count and (texts := read_column(array)[0]).is_utf8():
                    return Block(self.name, texts, range(first, first + len(texts)))
                array = array.cast("large_binary")
            values = array.to_pylist()
        return Block.of(self.name, enumerate(map(self._text, values), first))

    def _text(self, value: Any) -> Any:
        if value is None:
            return self._null
        return decoded(value, 0)[1] if isinstance(value, bytes) else value


def _divided(array: Any) -> Iterator[Step]:
    if (size := array.get_total_buffer_size()) >= 2 * BLOCK:
        size = array.nbytes  # which is slower, but leaves out what lies around a slice
    if size < 2 * BLOCK or len(array) < 2:
        yield array, size
        return
    rows = -(-len(array) * BLOCK // size)
    for start in range(0, len(array), rows):
        yield from _divided(array[start : start + rows])


def rows_in_block(rows: int, size: int) -> int:
    """Return how many rows fill a block, if `rows` take `size` bytes, up to the most for a step."""
    return max(1, min(_MOST_ROWS, rows * BLOCK // (size + 1)))


def find(name: str, fields: list[Any], reading: Reading) -> tuple[list[str], Any]:
    """Return the path and the type of the wanted column, or else of a field inside one."""
    wanted = reading.field
    for steps in [wanted], wanted.split("."):
        path, inside = list[str](), fields
        for step in steps:
            found = columns_named(step, [field.name for field in inside])
            if len(found) > 1:
                raise FormatError(f"{name!r}: two columns are named {step!r}")
            if not found:
                break
            field = inside[found[0]]
            path, inside = [*path, field.name], _inside(field)
        else:
            return path, field.type
    fault = missing_field(wanted, _paths(fields))
    is_missed_chat = _has_chat(fields) and not isinstance(reading, ChatReading)
    raise refusal(name, or_use_chat(fault, is_missed_chat))


def _has_chat(fields: list[Any]) -> bool:
    """Tell whether columns have the names of a chat's, or one holds lists of messages."""
    items = [field.type.value_field for field in fields if hasattr(field.type, "value_field")]
    return is_chat({field.name: field for field in fields}) or any(
        is_message({field.name: field for field in _inside(item)}) for item in items
    )


def _inside(field: Any) -> list[Any]:
    """Return the fields of a struct, and none for any other type."""
    from pyarrow import types

    return list(field.type) if types.is_struct(field.type) else []


def _paths(fields: list[Any]) -> list[str]:
    """Return the name of each column, with the paths of its fields in place of a struct's."""
    return [
        path
        for field in fields
        for path in [f"{field.name}.{inner}" for inner in _paths(_inside(field))] or [field.name]
    ]


def with_progress(
    name: str, blocks: Iterator[tuple[RawBlock, int]], progress: ProgressCallback
) -> Iterator[RawBlock]:
    """Give blocks that each come with their share of a file's bytes, and report that share."""
    while True:
        with file_errors("read", name):
            block, size = next(blocks, (None, 0))
        if block is None:
            return
        progress(size)
        yield block


def require_start(name: str, file: BinaryIO, starts: tuple[bytes, ...], format: str) -> bytes:
    """Return a file's first bytes, and raise an error unless they are those of its `format`."""
    file.seek(0)
    head = file.read(256)
    file.seek(0)
    if head.startswith(starts):
        return head
    advice = "; give its format with ", Option("input_format", "...")
    fault = other_file_type(head, None) or RecordFault(f"the file is not {format}", advice)
    raise refusal(name, fault)


@contextmanager
def reading_footer(name: str, file: BinaryIO, magic: bytes) -> Iterator[None]:
    """If PyArrow finds no footer, and the file does not end with its `magic`, say why."""
    try:
        yield
    except ValueError:
        file.seek(max(file.seek(0, os.SEEK_END) - len(magic), 1))
        if file.read() == magic:
            raise
        raise FileError(
            f"cannot read {name!r}: it is cut short, as it lacks its footer; "
            "download or write it again"
        ) from None


def refusal(name: str, fault: RecordFault) -> FormatError:
    """Return the error for a fault of the whole file, which has no row to name."""
    return FormatError(f"{name!r}: {fault.reason}", *fault.advice)
