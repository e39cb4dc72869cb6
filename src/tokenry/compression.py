"""Decompressing a file to its very end.

Parallel compressors and `cat` make files of several streams. The standard library's `LZMAFile` and
`BZ2File` stop without a word at the first stream that they cannot start, whether it is damaged or
only padded. So here their decompressors are fed by a loop that accounts for every byte.
"""

import errno
import io
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, BinaryIO, cast

# The codec for each extension.
CODECS = {
    "gz": "gzip",
    "gzip": "gzip",
    "bgz": "gzip",
    "zst": "zstd",
    "zstd": "zstd",
    "xz": "xz",
    "lzma": "xz",
    "bz2": "bzip2",
    "bzip2": "bzip2",
}
_INPUT_SIZE = 1 << 17  # compressed bytes that are read at a time


def decompressed(stored: BinaryIO, codec: str) -> BinaryIO:
    """Return the contents of `stored`. Reading them raises an error at any damage."""
    if codec == "gzip":  # whose reader misses nothing; fsspec takes a faster one if it is installed
        from fsspec.compression import compr

        return cast(BinaryIO, compr["gzip"](stored, mode="rb"))
    padding = b"\0" if codec == "xz" else b""  # only this format allows any
    return cast(BinaryIO, _Streams(stored, _decompressors(codec), padding))


def _decompressors(codec: str) -> Callable[[], Any]:
    """Return a function that makes a decompressor for one stream."""
    if codec == "xz":
        from lzma import LZMADecompressor

        return LZMADecompressor
    if codec == "bzip2":
        from bz2 import BZ2Decompressor

        return BZ2Decompressor
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd
    # By default the window of `zstd --long=31` is refused. A stream takes only what it asks for.
    window = zstd.DecompressionParameter.window_log_max
    return partial(zstd.ZstdDecompressor, options={window: window.bounds()[1]})


class _Streams(io.BufferedIOBase):
    """The contents of consecutive streams, with nothing but `padding` between or after them."""

    def __init__(self, stored: BinaryIO, new: Callable[[], Any], padding: bytes) -> None:
        self._stored, self._new, self._padding = stored, new, padding
        self._decompressor = new()
        self._ended = False

    def readable(self) -> bool:
        return True

    def read(self, size: int | None = -1) -> bytes:
        """Return `size` bytes, unless the contents end first."""
        parts, wanted = [], sys.maxsize if size is None or size < 0 else size
        while part := self.read1(wanted):
            parts.append(part)
            wanted -= len(part)
        return b"".join(parts)  # which releases the GIL for a megabyte or more

    def read1(self, size: int = -1) -> bytes:
        """Return up to `size` bytes, and none only at the end."""
        while size and not self._ended:
            if self._decompressor.eof:
                data = self._next_stream()
                self._decompressor, self._ended = self._new(), not data
            elif not self._decompressor.needs_input:
                data = b""
            elif not (data := self._stored.read(_INPUT_SIZE)):
                raise EOFError("the compressed data is cut short")
            if contents := self._decompress(data, size):
                return contents
        return b""

    def _decompress(self, data: bytes, most: int) -> bytes:
        try:
            return cast(bytes, self._decompressor.decompress(data, most))
        except MemoryError:
            raise
        except Exception as error:  # each codec has an error type of its own
            raise OSError(errno.EIO, f"the compressed data is damaged ({error})") from error

    def _next_stream(self) -> bytes:
        """Return the first bytes of the next stream, or none at the end of the file."""
        start: bytes = self._decompressor.unused_data.lstrip(self._padding)
        while not start and (data := self._stored.read(_INPUT_SIZE)):
            start = data.lstrip(self._padding)
        return start
