"""Reading a tokenizer's files, so that every error names the file."""

import codecs
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from tokenry.errors import ArgumentError, ArgumentTypeError, FileError, FormatError
from tokenry.formats.other_files import describe_signature
from tokenry.spec.base import require

MAX_FILE_SIZE = 256 << 20
_START_SIZE = 4096  # the bytes that show what kind of file it is

# A folder or a hub repository: gives the file of that name, if there is one.
Finder = Callable[[str], Path | None]


def as_path(source: str | os.PathLike[str]) -> Path:
    name = os.fspath(source) if isinstance(source, os.PathLike) else source
    if not isinstance(name, str):
        raise ArgumentTypeError(f"expected a name or a path, not {type(name).__name__}")
    if not name or "\0" in name:
        raise ArgumentError(f"{name!r} is not a name or a path")
    return Path(os.path.expanduser(name))


def in_folder(folder: Path) -> Finder:
    # A broken link counts as present: passing over it would silently change the tokenizer.
    return lambda name: folder / name if os.path.lexists(folder / name) else None


@contextmanager
def naming(path: Path | str) -> Iterator[None]:
    """Turn whatever is wrong with a file's content into an error that names the file."""
    name = repr(str(path))
    try:
        yield
    except (FormatError, msgspec.ValidationError) as error:
        raise FormatError(f"{name}: {error}") from None
    except ArgumentError as error:
        raise ArgumentError(f"{name}: {error}") from None
    except UnicodeError as error:
        raise FormatError(f"{name}: not UTF-8 text ({error}); save it as UTF-8") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise FormatError(f"{name}: not complete JSON ({error}); download it again") from None


def require_size(size: int) -> None:
    require(size <= MAX_FILE_SIZE, f"past the limit of {MAX_FILE_SIZE >> 20} MiB for one file")


def read_bytes(path: Path) -> bytes:
    """The content of a file, without a byte-order mark."""
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size  # 0 for a pipe
            if size > MAX_FILE_SIZE:  # such as a model's weights, which its size does not explain
                _refuse_impostor(file.read(_START_SIZE))
            require_size(size)
            data = file.read(size or MAX_FILE_SIZE + 1)
    except OSError as error:
        raise FileError(f"cannot read {str(path)!r}: {error.strerror}") from error
    require_size(len(data))
    return data.removeprefix(codecs.BOM_UTF8)


def read_content(path: Path) -> bytes:
    """As `read_bytes`, refusing a file that is empty or plainly of another kind."""
    data = read_bytes(path)
    require(data and not data.isspace(), "it is empty; download or save it again")
    _refuse_impostor(data[:_START_SIZE])
    return data


def _refuse_impostor(start: bytes) -> None:
    if kind := describe_signature(start):
        raise FormatError(f"not a tokenizer's file: it is {kind}")
