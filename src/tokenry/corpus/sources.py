"""From what a user names to a list of files."""

import glob
import os
import re
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from typing import Any

import msgspec

from tokenry.corpus.dividing import mixed_source
from tokenry.errors import ArgumentTypeError, FileError, TokenryError
from tokenry.extras import open_store

Source = os.PathLike[str] | Iterable[os.PathLike[str]] | Iterable[str]
STANDARD_INPUT = "-"


class File(msgspec.Struct, frozen=True):
    """`name` is for people and `path` for workers. `stamp` changes when the contents do.

    A pipe, or a download of unknown length, has no size.
    """

    name: str
    path: str
    size: int | None = None
    stamp: str = ""


def resolve(source: Source) -> list[File] | Iterator[str]:
    """A source's files, or what should be its documents."""
    if isinstance(source, os.PathLike):
        return list(_find(source))
    if isinstance(source, (str, bytes)):
        raise ArgumentTypeError(
            "a bare string could be a file or a document; pass Path(name) or [text]"
        )
    if isinstance(source, Mapping) or not isinstance(source, Iterable):
        raise ArgumentTypeError(
            f"a source is a Path, a list of Paths or an iterable of strings, "
            f"not {type(source).__name__}"
        )
    items: Iterator[Any] = iter(source)
    for first in items:
        if not isinstance(first, os.PathLike):
            return chain([first], items)
        for index, path in enumerate(paths := [first, *items]):
            if not isinstance(path, os.PathLike):
                raise mixed_source(index, path)
        return [file for path in paths for file in _find(path)]
    return iter(())


def location(path: str | os.PathLike[str]) -> str:
    """A path as text, with the slash that `Path` takes out of a URL put back."""
    name = re.sub(r"^file:/+", "/", os.fspath(path))
    return re.sub(r"^([a-z][a-z0-9]+):/(?!/)", r"\1://", name)


def is_url(name: str) -> bool:
    return "://" in name


def is_web(name: str) -> bool:
    return name.startswith(("http://", "https://"))


@contextmanager
def file_errors(action: str, name: str) -> Iterator[None]:
    """Name the file in whatever goes wrong: each store and codec has error types of its own."""
    try:
        yield
    except TokenryError:
        raise
    except Exception as error:
        cause = getattr(error, "strerror", None) or f"{type(error).__name__}: {error}"
        raise FileError(f"cannot {action} {name!r}: {cause}") from error


def _find(path: os.PathLike[str]) -> list[File]:
    name = location(path)
    if name == STANDARD_INPUT:
        return [File(name, name)]
    with file_errors("read", name):
        # A glob such as **/* matches a folder and its files too.
        files = set(_remote(name) if is_url(name) else _local(name))
    if not files:
        raise FileError(f"found no files at {name!r}; check the name")
    return sorted(files, key=lambda file: file.name)


def _local(name: str) -> Iterator[File]:
    is_glob = glob.has_magic(name) and not os.path.lexists(name)
    for match in glob.glob(name, recursive=True) if is_glob else [name]:
        yield from _walk(match)


def _walk(name: str) -> Iterator[File]:
    with file_errors("read", name):
        status = os.stat(name)
        children = os.listdir(name) if stat.S_ISDIR(status.st_mode) else None
    if children is None:
        size = status.st_size if stat.S_ISREG(status.st_mode) else None
        yield File(name, os.path.abspath(name), size, str(status.st_mtime_ns))
    for child in children or ():
        if not child.startswith("."):
            yield from _walk(os.path.join(name, child))


def _remote(url: str) -> Iterator[File]:
    store, path = open_store(url)
    store.invalidate_cache()
    if is_web(url):  # no listings, and a ? starts the query
        found = {path: store.info(path)}
    else:
        found = {}
        is_glob = glob.has_magic(path)
        matches = store.glob(path, detail=True) if is_glob else {path: store.info(path)}
        for match, info in matches.items():
            found |= (
                store.find(match, detail=True) if info["type"] == "directory" else {match: info}
            )
        root = len(re.split(r"[*?[]", path)[0].rstrip("/"))
        found = {key: info for key, info in found.items() if not re.search(r"/\.|/$", key[root:])}
    for key, info in found.items():
        name = store.unstrip_protocol(key)
        stamps = (info.get(field) for field in ("ETag", "etag", "blob_id", "mtime", "created"))
        yield File(name, name, info["size"], str(next(filter(None, stamps), "")))
