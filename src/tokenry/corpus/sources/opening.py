"""Opening an input file, wherever it lies: as a stream of its contents, or for seeking."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import BinaryIO, cast

from tokenry.compression import decompressed
from tokenry.corpus.items import BLOCK
from tokenry.corpus.sources import web
from tokenry.corpus.sources.identity import File, require_unchanged
from tokenry.errors import FileError
from tokenry.extras import open_store
from tokenry.urls import is_url, is_web

STANDARD_INPUT = "-"
REQUEST = 8 * BLOCK  # bytes that a store is asked for at a time


def open_stored(file: File, ahead: int = REQUEST) -> AbstractContextManager[BinaryIO]:
    """Open the bytes of a file that is not on the web. A store reads `ahead` bytes at a time."""
    if file.path == STANDARD_INPUT:
        if sys.stdin is None:
            raise FileError("standard input is closed; name a file")
        return nullcontext(sys.stdin.buffer)
    if not is_url(file.path):
        return open(file.path, "rb")
    return _open_in_store(file, ahead)


@contextmanager
def _open_in_store(file: File, ahead: int) -> Iterator[BinaryIO]:
    store = open_store(file.path)[0]  # which must outlive the file: an archive closes with it
    with store.open(file.key, "rb", block_size=ahead) as stored:
        yield stored


@contextmanager
def open_contents(file: File, compression: str | None) -> Iterator[tuple[BinaryIO, BinaryIO]]:
    """Give a file's decompressed contents, and the stored bytes from which they are read."""
    if is_web(file.path):
        with web.Download(file.path) as download:
            yield download.contents(compression), cast(BinaryIO, download)
        return
    if compression and file.size == 0:
        raise EOFError("it is empty, which no compressed file is")
    with open_stored(file) as stored:
        yield decompressed(stored, compression) if compression else stored, stored


@contextmanager
def open_seekable(file: File, compression: str | None) -> Iterator[BinaryIO]:
    """Give a file's contents for seeking. What comes only as a stream is copied to the disk."""
    if file.size is not None and not compression:
        if not is_web(file.path):
            with open_stored(file) as stored:
                yield stored
            return
        if ranges := web.open_ranges(file.path, file.size):
            with ranges:
                yield ranges
            require_unchanged(file)  # as each range was a request of its own
            return
    import shutil  # these take longer to import than a small file does to read
    import tempfile

    with tempfile.TemporaryFile() as copy:
        with open_contents(file, compression) as (contents, _):
            shutil.copyfileobj(contents, copy, BLOCK)
        yield copy
