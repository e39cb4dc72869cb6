"""Optional packages: what each feature needs, and the error that says how to install it."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tokenry.errors import MissingPackageError
from tokenry.urls import public

# The packages of each extra. A message names them, since pip may look for `tokenry[extra]` in an
# index instead of in the user's clone.
EXTRAS = {
    "cluster": ["distributed>=2025.1"],
    "parquet": ["pyarrow>=16"],
    "report": ["matplotlib>=3.8"],
    "torch": ["torch"],
    "transformers": ["transformers>=5,<6"],
    "viewer": ["starlette>=0.40", "uvicorn>=0.30"],
}
# The extra of fsspec for each URL scheme. For any other, fsspec's own message names the package.
STORES = {
    "abfs": "abfs",
    "az": "abfs",
    "gcs": "gcs",
    "gs": "gcs",
    "http": "http",
    "https": "http",
    "s3": "s3",
    "s3a": "s3",
    "sftp": "sftp",
    "ssh": "ssh",
}


@contextmanager
def needs(extra: str, purpose: str) -> Iterator[None]:
    """Turn a failed import in the block into an error that says how to install the `extra`.

    `purpose` starts the message, as in "plotting needs another package".
    """
    try:
        yield
    except ImportError as error:
        raise _missing(purpose, error, EXTRAS[extra]) from error


def open_store(url: str, **options: Any) -> tuple[Any, str]:
    """Return the fsspec file system that holds `url`, and the path there."""
    import fsspec

    try:
        store, path = fsspec.url_to_fs(url, **options)
    except ImportError as error:
        extra = STORES.get(url.partition("://")[0])
        raise _missing(repr(public(url)), error, [f"fsspec[{extra}]"] if extra else []) from error
    return store, path


def _missing(purpose: str, error: ImportError, requirements: list[str]) -> MissingPackageError:
    advice = f"; run: pip install {shlex.join(requirements)}" if requirements else ""
    return MissingPackageError(f"{purpose} needs another package ({error}){advice}")
