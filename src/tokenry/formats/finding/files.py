"""Reads a tokenizer's files, within a limit on their size, and names the file in every error."""

import codecs
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO

import msgspec

from tokenry.caching import facts
from tokenry.errors import ArgumentError, ArgumentTypeError, FileError, FormatError
from tokenry.formats.other_files import describe_signature
from tokenry.spec.base import require

MAX_FILE_SIZE = 256 << 20
_START_SIZE = 4096  # the bytes that show what kind of file it is
_BLOCK_SIZE = 1 << 20
GGUF_START = rb"(?s)GGUF(?:.\0\0\0|\0\0\0.)"  # with a version, in either order of bytes

# Given a name, this gives the path of that file in a folder or a hub repository, or None.
Finder = Callable[[str], Path | None]


def as_path(source: str | os.PathLike[str]) -> Path:
    """A caller's name or path as a Path, with `~` expanded."""
    name = os.fspath(source) if isinstance(source, os.PathLike) else source
    if not isinstance(name, str):
        raise ArgumentTypeError(f"expected a name or a path, not {type(name).__name__}")
    if not name or "\0" in name:
        raise ArgumentError(f"{name!r} is not a name or a path")
    return Path(os.path.expanduser(name))


def in_folder(folder: Path) -> Finder:
    """A Finder for the files of a local folder."""
    # A broken link counts as present: passing over it would silently change the tokenizer.
    return lambda name: (
        folder / name if facts.observe(facts.kind, folder / name) is not None else None
    )


def names_in(folder: Path) -> list[str]:
    """The names in a folder, in order."""
    return facts.observe(facts.names, folder)


@contextmanager
def naming(path: Path | str) -> Iterator[None]:
    """Turn whatever is wrong with a file's content into an error that names the file."""
    name = repr(str(path))
    try:
        yield
    except (FormatError, ArgumentError) as error:
        raise error.within(name) from None
    except msgspec.ValidationError as error:
        raise FormatError(f"{name}: {error}") from None
    except UnicodeError as error:
        raise FormatError(f"{name}: not UTF-8 text ({error}); save it as UTF-8") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise FormatError(f"{name}: {bad_json(error)}") from None


def bad_json(error: Exception) -> str:
    """What to say of JSON that cannot be parsed. It may have been cut short, or edited by hand."""
    return f"damaged or incomplete JSON ({error}); correct it, or download it again"


@contextmanager
def inside(field: str) -> Iterator[None]:
    """Put the name of a field of a file before whatever is wrong with that field."""
    try:
        yield
    except FormatError as error:
        raise error.within(field) from None
    except msgspec.ValidationError as error:
        raise FormatError(f"{field}: {error}") from None


def require_size(size: int) -> None:
    """Refuse a file of this many bytes if it is past the limit."""
    require(size <= MAX_FILE_SIZE, f"past the limit of {MAX_FILE_SIZE >> 20} MiB for one file")


def read_bytes(path: Path) -> bytes:
    """The content of a file, without a byte-order mark. Of a GGUF file, it is only the header."""
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size  # 0 for a pipe
            if re.match(GGUF_START, file.peek()):
                return _read_header(path, file, size)
            if size > MAX_FILE_SIZE:  # to say that it is a model's weights helps more than its size
                _refuse_other_file(file.read(_START_SIZE))
            require_size(size)
            data = file.read(size or MAX_FILE_SIZE + 1)
    except OSError as error:
        raise FileError(f"cannot read {str(path)!r}: {error.strerror}") from error
    require_size(len(data))
    facts.note_content(path, data)
    return data.removeprefix(codecs.BOM_UTF8)


def _read_header(path: Path, file: BinaryIO, size: int) -> bytes:
    from tokenry.formats.gguf.header import read_header

    data = read_header(iter(partial(file.read, _BLOCK_SIZE), b""), size or None)
    facts.note_start(path, data)
    return data


def read_content(path: Path) -> bytes:
    """The content of a file, which is refused if it is empty or plainly of another kind."""
    data = read_bytes(path)
    require(data and not data.isspace(), "it is empty; download or save it again")
    _refuse_other_file(data[:_START_SIZE])
    return data


def _refuse_other_file(start: bytes) -> None:
    if kind := describe_signature(start):
        raise FormatError(f"not a tokenizer's file: it is {kind}")
