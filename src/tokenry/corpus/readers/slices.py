"""A slice of a file, and its bytes: decompressed, in UTF-8, and cut at document boundaries."""

import codecs
import re
from collections.abc import Iterator
from functools import partial
from io import BufferedReader
from itertools import chain
from typing import BinaryIO

import msgspec

from tokenry.corpus.items import BLOCK, RecordFault, Skipped
from tokenry.corpus.options import Reading
from tokenry.corpus.sources.identity import File, file_errors, require_unchanged
from tokenry.corpus.sources.naming import naming
from tokenry.corpus.sources.opening import open_contents, open_stored
from tokenry.errors import FormatError, Option
from tokenry.progress import ProgressCallback, no_progress

HEAD = 1 << 19  # the first bytes of a file, by which it is recognised
_PROBE = 1 << 16  # bytes searched at a time for a boundary


class Slice(msgspec.Struct, frozen=True):
    """The documents from the first boundary at or after byte `start` to the first after `end`."""

    file: File
    format: str
    compression: str | None
    start: int = 0
    end: int | None = None

    @staticmethod
    def whole(file: File, reading: Reading) -> "Slice":
        format, compression = naming(file.name)
        if format == "archive":
            raise FormatError(f"{file.name!r} is an archive; unpack it and name the folder")
        return Slice(file, reading.format or format or "text", compression)

    @property
    def size(self) -> int:
        return (self.end or self.file.size or 0) - self.start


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


def undecodable(error: UnicodeError) -> RecordFault:
    byte = ""
    if isinstance(error, UnicodeDecodeError):
        byte = f" (byte 0x{error.object[error.start]:02X})"
    reason = f"the text is not {getattr(error, 'encoding', 'valid')}{byte}"
    return RecordFault(reason, ("; set ", Option("encoding", "...")))


def read_bytes(slice: Slice, reading: Reading, progress: ProgressCallback) -> Iterator[bytes]:
    """A block at a time, without a byte-order mark."""
    blocks = _stored(slice, reading, progress)
    if not is_utf8(reading.encoding):
        blocks = _transcoded(blocks, reading.encoding, slice.file.name)
    first = next(blocks, b"")
    yield first if slice.start else first.removeprefix(codecs.BOM_UTF8)
    yield from blocks


def read_head(whole: Slice) -> bytes:
    """Return the first `HEAD` bytes of a file that is stored as plain UTF-8."""
    with file_errors("read", whole.file.name), open_stored(whole.file, _PROBE) as stored:
        return stored.read(len(codecs.BOM_UTF8) + HEAD).removeprefix(codecs.BOM_UTF8)[:HEAD]


def with_head(blocks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """Return the first `HEAD` bytes, and all the blocks still."""
    first, size = [], 0
    while size < HEAD and (block := next(blocks, None)) is not None:
        first.append(block)
        size += len(block)
    return b"".join(first)[:HEAD], chain(first, blocks)


def lines_before(slice: Slice, reading: Reading) -> int:
    """This reads the file up to the slice, so it is only for reporting an error."""
    if not slice.start or slice.format == "parquet":
        return 0
    before = msgspec.structs.replace(slice, start=0, end=slice.start)
    return sum(block.count(b"\n") for block in _stored(before, reading, no_progress))


def _stored(slice: Slice, reading: Reading, progress: ProgressCallback) -> Iterator[bytes]:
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
    file, position = slice.file, 0
    with open_contents(file, slice.compression) as (stream, stored):
        read = partial(stream.read, BLOCK)
        if isinstance(stream, BufferedReader) and file.size is None:
            read = partial(_from_pipe, stream)
        for block in iter(read, b""):
            position = stored.tell() if file.size and slice.compression else position + len(block)
            if file.inode and position > (file.size or 0):  # or one that grows would have no end
                require_unchanged(file)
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
    with open_stored(slice.file, _PROBE) as file:
        start = _next_boundary(file, pattern, slice.start, end) if slice.start else 0
        if start is None:
            return
        stop = _next_boundary(file, pattern, end, size) or size
    with open_stored(slice.file) as file:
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
        raise FormatError(*Skipped(name, line, *undecodable(error)).message()) from None
