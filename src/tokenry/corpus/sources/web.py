"""Files on a web server, through fsspec, with the settings that a long download needs."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO, cast

from tokenry.compression import decompressed
from tokenry.extras import open_store

SILENCE = 300  # seconds for which a server may send nothing; a whole download has no limit
_VALIDATORS = ("ETag", "Last-Modified", "Content-MD5", "Digest")
_GZIP_MAGIC = b"\x1f\x8b"


def describe(url: str) -> tuple[int | None, str]:
    """Return a file's size and stamp, as far as the server gives them."""
    with _store(url) as store:
        info = store.info(url)
    return info["size"], next(filter(None, map(info.get, _VALIDATORS)), "")


class Download(io.RawIOBase):
    """The bytes of one response, as they were sent. One that is cut short raises an error."""

    def __init__(self, url: str, **options: Any) -> None:
        with _store(url) as store:  # with any size, fsspec does not ask for it again
            self._body = store.open(url, "rb", block_size=0, size=1, **options)
        response = self._body.r
        self.status: int = response.status
        self.coding: str = response.headers.get("Content-Encoding", "identity").lower()

    def readable(self) -> bool:
        """Return True, as a raw stream that can be read must."""
        return True

    def tell(self) -> int:
        """Return how many bytes have been received."""
        return int(self._body.tell())

    def readinto(self, buffer: Any) -> int:
        """Fill the buffer, so that where blocks and shards end does not depend on the network."""
        filled = 0
        while filled < len(buffer) and (data := self._body.read(len(buffer) - filled)):
            buffer[filled : filled + len(data)] = data
            filled += len(data)
        return filled

    def close(self) -> None:
        """End the response, if the request got that far."""
        if hasattr(self, "_body"):
            self._body.close()
        super().close()

    def contents(self, compression: str | None) -> BinaryIO:
        """Return the file's contents, given the compression that its name says.

        A .gz that is sent with `Content-Encoding: gzip` has been compressed once by some servers,
        and twice by others. Yet others unpack it. So there the bytes decide.
        """
        stream: Any = io.BufferedReader(self)
        if self.coding in ("gzip", "x-gzip"):
            stream = io.BufferedReader(cast(Any, decompressed(stream, "gzip")))
        elif self.coding not in ("identity", "", "utf-8", compression):  # utf-8 is a common slip
            raise OSError(0, f"the server sent it with Content-Encoding {self.coding!r}")
        if not compression or (compression == "gzip" and stream.peek(2)[:2] != _GZIP_MAGIC):
            return cast(BinaryIO, stream)
        return decompressed(stream, compression)


def open_ranges(url: str, size: int) -> BinaryIO | None:
    """Return a file that fetches just what is read, or None if the server cannot send ranges."""
    with Download(url, headers=_headers() | {"Range": "bytes=0-0"}) as probe:
        if probe.status != 206:
            return None
    with _store(url) as store:
        return cast(BinaryIO, store.open(url, "rb", size=size, cache_type="none"))


@contextmanager
def _store(url: str) -> Iterator[Any]:
    """Give the file system for a URL, and report the true cause of a request's failure."""
    # Quoting a URL again would spoil its signature.
    is_quoted = url.isascii() and " " not in url
    store = open_store(url, get_client=_session, encoded=is_quoted)[0]
    try:
        yield store
    except Exception as error:
        cause = error.__cause__ or error  # fsspec calls every failure "file not found"
        if status := getattr(cause, "status", None):
            reason = getattr(cause, "message", "")
            raise OSError(0, f"the server answered HTTP {status} {reason}".rstrip()) from None
        if isinstance(cause, FileNotFoundError):
            raise OSError(0, "the server answered HTTP 404 Not Found") from None
        raise OSError(0, f"{type(cause).__name__}: {cause}") from None


def _headers() -> dict[str, str]:
    """Return the headers that the user has given fsspec for every request, such as a token."""
    from fsspec.config import conf

    return {**conf.get("http", {}).get("headers", {}), **conf.get("https", {}).get("headers", {})}


async def _session(**settings: Any) -> Any:
    """Make aiohttp's session, with any `settings` from the user's configuration of fsspec."""
    import aiohttp

    ours: dict[str, Any] = {
        "timeout": aiohttp.ClientTimeout(total=None, sock_connect=30, sock_read=SILENCE),
        "headers": {"Accept-Encoding": "identity", **settings.pop("headers", {})},
    }
    ours |= settings
    ours["auto_decompress"] = False  # it would unpack a .gz that `contents` is to unpack
    return aiohttp.ClientSession(**ours)
