"""Finds the texts of an Arrow column where they lie, without making a Python object for each."""

from typing import Any

import cython
from cython.cimports.cpython.pycapsule import PyCapsule_GetPointer
from cython.cimports.tokenry.arrow.interface import (
    INLINE_BYTES,
    Array,
    ArrowArray,
    ArrowSchema,
    Schema,
    Stream,
    StringView,
    release_array,
    release_schema,
)
from cython.cimports.tokenry.native.buffer import Buffer, push
from cython.cimports.tokenry.native.strings import String
from cython.cimports.tokenry.native.types import i64, i64p, isize, u8p, u16p, u32p
from cython.cimports.tokenry.native.views import TextViews

from tokenry.errors import ArgumentError, ArgumentTypeError

# The ways in which a column stores its texts.
ALL_NULL = cython.declare(cython.const[cython.int], 0)
OFFSETS_32 = cython.declare(cython.const[cython.int], 1)
OFFSETS_64 = cython.declare(cython.const[cython.int], 2)
VIEWS = cython.declare(cython.const[cython.int], 3)

# By Arrow's format strings: string, large_string and string_view, and the same three of binary.
STRING_LAYOUTS = {"u": OFFSETS_32, "U": OFFSETS_64, "vu": VIEWS, "n": ALL_NULL}
BINARY_LAYOUTS = {"z": OFFSETS_32, "Z": OFFSETS_64, "vz": VIEWS}
# What messages call the other types, by the start of their format.
OTHER_TYPES = {
    "booleans": ("b",),
    "numbers": tuple("cCsSiIlLefgd"),
    "dates or times": ("t",),
    "lists": ("+l", "+L", "+w", "+v"),
    "records; pass one of their fields, such as data['text']": ("+s",),
    "runs; decode them first": ("+r",),
}


def read_column(column: Any) -> tuple[Any, bytes | None]:
    """Return the texts that are not null, and a byte for each row that is 1 for a null.

    The second is None if no row is null. The texts are `TextViews`, which keep the column's memory
    alive. A binary column gives a list of `bytes` instead, since they need not be UTF-8.

    >>> import pyarrow
    >>> texts, nulls = read_column(pyarrow.array(["one", None, "two"]))
    >>> list(texts), list(nulls)
    (['one', 'two'], [0, 1, 0])
    """
    reader: Reader = Reader()
    if hasattr(column, "__arrow_c_stream__"):
        reader.read_stream(column.__arrow_c_stream__())
    else:
        schema, array = column.__arrow_c_array__()
        reader.take_type(cython.cast(Schema, PyCapsule_GetPointer(schema, "arrow_schema")))
        reader.add(cython.cast(Array, PyCapsule_GetPointer(array, "arrow_array")), array)
    has_nulls = reader.texts.items.length < reader.nulls.length
    texts = _copies(reader.texts) if reader.is_binary else reader.texts
    return texts, bytes(reader.nulls) if has_nulls else None


@cython.final
@cython.cclass
class Chunk:
    """One array of a stream, which is released when nothing refers to it any more."""

    array: ArrowArray

    def __dealloc__(self) -> None:
        release_array(cython.address(self.array))


@cython.final
@cython.cclass
class Reader:
    """Gathers the rows of a column's arrays, which are all of one type."""

    texts: TextViews
    nulls: Buffer
    layout: cython.int
    is_binary: cython.bint
    index_format: cython.char  # the integer type of a dictionary's indices, or 0 with no dictionary

    def __init__(self) -> None:
        self.texts, self.nulls = TextViews(), Buffer(1)

    @cython.cfunc
    def read_stream(self, capsule: object) -> cython.int:
        """Read every array of a stream. Its source may have threads that need the GIL."""
        stream: Stream = cython.cast(Stream, PyCapsule_GetPointer(capsule, "arrow_array_stream"))
        schema = cython.declare(ArrowSchema)
        _check(stream, stream.get_schema(stream, cython.address(schema)))
        try:
            self.take_type(cython.address(schema))
        finally:
            release_schema(cython.address(schema))
        while True:
            chunk: Chunk = Chunk()
            with cython.nogil:
                status: cython.int = stream.get_next(stream, cython.address(chunk.array))
            _check(stream, status)
            if chunk.array.release == cython.NULL:
                return 0
            self.add(cython.address(chunk.array), chunk)

    @cython.cfunc
    def take_type(self, schema: Schema) -> cython.int:
        """Note how the column stores its texts, or refuse it if it holds something else."""
        if schema.dictionary != cython.NULL:
            self.index_format, schema = schema.format[0], schema.dictionary
        format: str = schema.format.decode("utf-8", "replace")
        layouts = STRING_LAYOUTS | BINARY_LAYOUTS
        if format not in layouts:
            names = [name for name, starts in OTHER_TYPES.items() if format.startswith(starts)]
            name = names[0] if names else f"Arrow's type {format!r}"
            raise ArgumentTypeError(f"texts must be a column of strings, not of {name}")
        self.layout, self.is_binary = layouts[format], format in BINARY_LAYOUTS
        return 0

    @cython.cfunc
    def add(self, array: Array, owner: object) -> cython.int:
        """Add the rows of an array, whose memory lives as long as `owner` does."""
        self.texts.owners.append(owner)
        text = cython.declare(String)
        row: isize
        for row in range(array.offset, array.offset + array.length):
            is_text: cython.bint = self.find(array, row, cython.address(text))
            if is_text:
                cython.cast(cython.pointer[String], push(self.texts.items))[0] = text
            cython.cast(u8p, push(self.nulls))[0] = not is_text
        return 0

    @cython.cfunc
    @cython.inline
    def find(self, array: Array, row: isize, text: cython.pointer[String]) -> cython.bint:
        """Point `text` at a row, counted from the start of the buffers. Return False for a null."""
        if self.layout == ALL_NULL or _is_null(array, row):
            return False
        if self.index_format:
            entry: i64 = _integer(array.buffers[1], self.index_format, row)
            array = array.dictionary
            if not 0 <= entry < array.length:
                raise self.damaged()
            row = array.offset + entry
            if _is_null(array, row):
                return False
        if self.layout == VIEWS:
            text[0] = _from_view(array, row)
        else:
            text[0] = _from_offsets(array, ord("i") if self.layout == OFFSETS_32 else ord("l"), row)
        if text.size < 0:
            raise self.damaged()
        return True

    def damaged(self) -> ArgumentError:
        return ArgumentError(
            f"the column is damaged: row {self.nulls.length} lies outside its data"
        )


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_null(array: Array, row: isize) -> cython.bint:
    """The first buffer has a bit for each row, which is 0 for a null. It may be missing."""
    bits: u8p = cython.cast(u8p, array.buffers[0])
    return array.null_count != 0 and bits != cython.NULL and not bits[row >> 3] >> (row & 7) & 1


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _from_offsets(array: Array, format: cython.char, row: isize) -> String:
    """Return `data[offsets[row]:offsets[row + 1]]`, with a size of -1 if that is out of bounds."""
    offsets: cython.p_const_void = array.buffers[1]
    start: i64 = _integer(offsets, format, row)
    end: i64 = _integer(offsets, format, row + 1)
    if not 0 <= start <= end <= _integer(offsets, format, array.offset + array.length):
        return String(cython.NULL, -1)
    return String(cython.cast(u8p, array.buffers[2]) + start, end - start)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _from_view(array: Array, row: isize) -> String:
    """Return the text that a view holds or points to, with a size below 0 if it is out of bounds.

    The buffers are the bits for nulls, the views, any number of buffers of data, and their sizes.
    """
    view = cython.cast(cython.pointer[StringView], array.buffers[1]) + row
    if view.size <= INLINE_BYTES:
        return String(cython.address(view.prefix[0]), view.size)
    sizes: i64p = cython.cast(i64p, array.buffers[array.n_buffers - 1])
    if not (
        0 <= view.buffer < array.n_buffers - 3 and 0 <= view.start <= sizes[view.buffer] - view.size
    ):
        return String(cython.NULL, -1)
    return String(cython.cast(u8p, array.buffers[2 + view.buffer]) + view.start, view.size)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _integer(items: cython.p_const_void, format: cython.char, at: isize) -> i64:
    """Return an item of an array of integers, whose format is a capital if they are unsigned."""
    if format == ord("c"):
        return cython.cast(cython.p_schar, items)[at]
    if format == ord("C"):
        return cython.cast(u8p, items)[at]
    if format == ord("s"):
        return cython.cast(cython.p_short, items)[at]
    if format == ord("S"):
        return cython.cast(u16p, items)[at]
    if format == ord("i"):
        return cython.cast(cython.p_int, items)[at]
    if format == ord("I"):
        return cython.cast(u32p, items)[at]
    return cython.cast(i64p, items)[at]


@cython.cfunc
def _check(stream: Stream, status: cython.int) -> cython.int:
    """Raise the stream's own error if one of its calls has failed."""
    if status:
        message: cython.p_const_char = stream.get_last_error(stream)
        cause = message.decode("utf-8", "replace") if message else f"error {status}"
        raise ArgumentError(f"the column could not be read: {cause}")
    return 0


@cython.cfunc
def _copies(texts: TextViews) -> list[bytes]:
    items = cython.cast(cython.pointer[String], texts.items.data)
    return [items[at].data[: items[at].size] for at in range(texts.items.length)]
