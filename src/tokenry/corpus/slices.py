"""A slice of a file, and its bytes: decompressed, in UTF-8, and cut at document boundaries."""

import codecs
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from io import BufferedReader
from typing import BinaryIO, cast

import msgspec

from tokenry.corpus.items import BLOCK, FORMATS, Reading
from tokenry.corpus.sources import STANDARD_INPUT, File, file_errors, is_url, is_web
from tokenry.errors import FileError, FormatError
from tokenry.extras import open_store

Progress = Callable[[int], None]

_COMPRESSIONS = {"gz": "gzip", "zst": "zstd", "zstd": "zstd", "xz": "xz", "bz2": "bz2"}
_EXTENSIONS = {name: name for name in FORMATS} | {"ndjson": "jsonl", "pq": "parquet"}
_PROBE = 1 << 16  # bytes searched at a time for a boundary
_ARCHIVES = ("zip", "tar", "tgz", "7z")


class Slice(msgspec.Struct, frozen=True):
    """The documents from the first boundary at or after byte `start` to the first after `end`."""

    file: File
    format: str
    compression: str | None
    start: int = 0
    end: int | None = None

    @staticmethod
    def whole(file: File, reading: Reading) -> "Slice":
        name = file.name.partition("?")[0] if is_url(file.name) else file.name
        extensions = ["", "", *name.lower().split(".")[1:]]
        compression = _COMPRESSIONS.get(extensions[-1])
        extension = extensions[-2 if compression else -1]
        if extension in _ARCHIVES:
            raise FormatError(f"{file.name!r} is an archive; unpack it and name the folder")
        return Slice(file, reading.format or _EXTENSIONS.get(extension, "text"), compression)

    @property
    def size(self) -> int:
        return (self.end or self.file.size or 0) - self.start


def no_progress(size: int) -> None:
    """The `Progress` that shows nothing."""


def open_file(file: File, ahead: int = 8 * BLOCK) -> AbstractContextManager[BinaryIO]:
    """A store is asked for `ahead` bytes at a time, and a web server for the whole file."""
    if file.path == STANDARD_INPUT:
        if sys.stdin is None:
            raise FileError("standard input is closed; name a file")
        return nullcontext(sys.stdin.buffer)
    if not is_url(file.path):
        return open(file.path, "rb")
    store, path = open_store(file.path)
    return cast(BinaryIO, store.open(path, "rb", block_size=0 if is_web(file.path) else ahead))


def is_utf8(encoding: str) -> bool:
    return codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")


def boundary(format: str, reading: Reading) -> re.Pattern[bytes] | None:
    """Matches from the line end after a document, where that can be told without context."""
    if format == "jsonl" or (format == "text" and reading.lines):
        return re.compile(b"\n")
    if format == "text" and (separator := separator_of(reading)) is not None:
        return re.compile(b"\n" + re.escape(separator) + b"[ \t\r]*(?=\n)")
    return None


def separator_of(reading: Reading) -> bytes | None:
    line = reading.separator
    return None if line is None else line.encode(errors="surrogateescape").rstrip()


def undecodable(error: UnicodeError) -> str:
    byte = ""
    if isinstance(error, UnicodeDecodeError):
        byte = f" (byte 0x{error.object[error.start]:02X})"
    return f"the text is not {getattr(error, 'encoding', 'valid')}{byte}; set --encoding"


def read_bytes(slice: Slice, reading: Reading, progress: Progress) -> Iterator[bytes]:
    """A block at a time, without a byte-order mark."""
    blocks = _stored(slice, reading, progress)
    if not is_utf8(reading.encoding):
        blocks = _transcoded(blocks, reading.encoding, slice.file.name)
    first = next(blocks, b"")
    yield first if slice.start else first.removeprefix(codecs.BOM_UTF8)
    yield from blocks


def lines_before(slice: Slice, reading: Reading) -> int:
    """This reads the file up to the slice, so it is only for reporting an error."""
    if not slice.start or slice.format == "parquet":
        return 0
    before = msgspec.structs.replace(slice, start=0, end=slice.start)
    return sum(block.count(b"\n") for block in _stored(before, reading, no_progress))


def _stored(slice: Slice, reading: Reading, progress: Progress) -> Iterator[bytes]:
    blocks = _ranged(slice, reading) if slice.start or slice.end else _streamed(slice)
    done = slice.start
    while True:
        with file_errors("read", slice.file.name):
            block, position = next(blocks, (b"", done))
        if not block:
            return
        progress(position - done)
        done = position
        yield block


def _streamed(slice: Slice) -> Iterator[tuple[bytes, int]]:
    """Each block, and how many stored bytes have been read."""
    with open_file(slice.file) as stored:
        stream, position = stored, 0
        if slice.compression:
            from fsspec.compression import compr

            stream = compr[slice.compression](stored, mode="rb")
        read = partial(stream.read, BLOCK)
        if isinstance(stream, BufferedReader) and slice.file.size is None:
            read = partial(_from_pipe, stream)
        for block in iter(read, b""):
            measured = slice.compression and slice.file.size
            position = stored.tell() if measured else position + len(block)
            yield block, position


def _from_pipe(pipe: BufferedReader) -> bytes:
    """A block. One `read` would miss a Ctrl-C that came between two of its waits."""
    parts, wanted = [], BLOCK
    while wanted and (part := pipe.read1(wanted)):
        parts.append(part)
        wanted -= len(part)
    return b"".join(parts)


def _ranged(slice: Slice, reading: Reading) -> Iterator[tuple[bytes, int]]:
    pattern, size = boundary(slice.format, reading), slice.file.size
    assert pattern and size
    end = slice.end or size
    with open_file(slice.file, _PROBE) as file:
        start = _next_boundary(file, pattern, slice.start, end) if slice.start else 0
        if start is None:
            return
        stop = _next_boundary(file, pattern, end, size) or size
    with open_file(slice.file) as file:
        file.seek(start)
        for position in range(start, stop, BLOCK):
            block = file.read(wanted := min(BLOCK, stop - position))
            if len(block) < wanted:
                raise EOFError("it became shorter while it was being read")
            yield block, position + wanted


def _next_boundary(file: BinaryIO, pattern: re.Pattern[bytes], start: int, end: int) -> int | None:
    """The position after the first line end from `start` up to `end` that closes a document."""
    for position in range(start, end, _PROBE):
        file.seek(position)
        found = pattern.search(file.read(2 * _PROBE))  # the second half completes a separator
        if found and found.start() < min(_PROBE, end - position):
            return position + found.start() + 1
    return None


def _transcoded(blocks: Iterator[bytes], encoding: str, name: str) -> Iterator[bytes]:
    line = 1
    try:
        for text in codecs.iterdecode(blocks, encoding):
            yield text.encode()
            line += text.count("\n")
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object[: error.start].decode(encoding, "replace").count("\n")
            error.encoding = encoding
        raise FormatError(f"{name!r}, line {line}: {undecodable(error)}") from None
