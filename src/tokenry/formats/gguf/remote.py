"""Downloads the header of a GGUF file on the hub, by asking for ranges of its bytes."""

from collections.abc import Generator
from contextlib import closing

from huggingface_hub import constants
from huggingface_hub.utils import (  # type: ignore[attr-defined]
    build_hf_headers,
    hf_raise_for_status,
    http_stream_backoff,
)

from tokenry.formats.gguf.header import read_header, without_tensors

RANGE_SIZE = 4 << 20  # most headers take two or three of these


def download_header(url: str, size: int | None) -> bytes:
    """A GGUF file with the fields of the one at `url`, which has `size` bytes, and no weights."""
    with closing(_blocks(url, size)) as blocks:
        return without_tensors(read_header(blocks, size))


def _blocks(url: str, size: int | None) -> Generator[bytes, None, None]:
    """The file's bytes. Closing this hangs up, even on a server that sends more than a range."""
    done = 0
    while size is None or done < size:
        wanted = {"Range": f"bytes={done}-{done + RANGE_SIZE - 1}", "Accept-Encoding": "identity"}
        with http_stream_backoff(
            "GET",
            url,
            headers=build_hf_headers() | wanted,
            timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT,
        ) as response:
            hf_raise_for_status(response)
            is_range, start = response.status_code == 206, done
            if start and not is_range:
                raise ConnectionError("the server sent the whole file in place of a range")
            for block in response.iter_bytes():
                done += len(block)
                yield block
        if not is_range or done == start:
            return
