"""Resolving the source that a caller gives into its files, or into its documents."""

import glob
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from itertools import chain, islice
from typing import Any

from tokenry.corpus.readers.dividing import mixed_source
from tokenry.corpus.sources.identity import File
from tokenry.corpus.sources.listing import Entry, as_folder, list_files
from tokenry.corpus.sources.naming import naming
from tokenry.corpus.sources.selection import Selection, select, without_extras
from tokenry.errors import ArgumentTypeError
from tokenry.native.platform import with_slashes
from tokenry.urls import is_url, is_web, location, public

Source = os.PathLike[str] | Iterable[os.PathLike[str]] | Iterable[str]
_NAMES_CHECKED = 100  # strings; if most of them are file names, the source is refused
_LONGEST_NAME = 4096


class LiteralTexts(list[str]):
    """Strings that are documents, even if they all look like the names of files."""


def resolve(
    source: Source, format: str | None = None, as_text: Callable[[Any], str] | None = None
) -> Selection | Iterator[str]:
    """Return a source's files, or else an iterator of its strings.

    `format` is the input format that the user gave, if any. The strings are not checked here, since
    they may be read only once. With `as_text`, a source may hold records, which become strings.
    """
    if isinstance(source, os.PathLike):
        return _files([source], format)
    _refuse_wrong_type(source, takes_records=as_text is not None)
    items: Iterator[Any] = iter(source)
    if hasattr(source, "to_pylist"):  # an Arrow column, whose items are Arrow's own
        items = (item.as_py() for item in items)
    for first in items:
        if not isinstance(first, os.PathLike):
            items = chain([first], items)
            if as_text and not isinstance(first, str):
                return map(as_text, items)
            if isinstance(source, LiteralTexts):
                return items
            return _unless_file_names(items, is_lazy=not isinstance(source, Sized))
        for index, path in enumerate(paths := [first, *items]):
            if not isinstance(path, os.PathLike):
                raise mixed_source(index, path)
        return _files(paths, format)
    return iter(())


def _refuse_wrong_type(source: object, takes_records: bool) -> None:
    kind = type(source)
    if isinstance(source, (str, bytes)):
        raise ArgumentTypeError(
            "a bare string could be a file or a document; pass Path(name) or [text]"
        )
    # Iterating over a data frame gives the names of its columns.
    is_table = hasattr(kind, "columns") or hasattr(kind, "column_names")
    if is_table and not takes_records:
        raise ArgumentTypeError(
            f"a {kind.__name__} is a table; pass the column that holds the text, as table['text']"
        )
    if is_table and not hasattr(kind, "features"):  # a Dataset of `datasets` gives its rows
        raise ArgumentTypeError(
            f"a {kind.__name__} is a table; pass its rows as dicts, or its column of messages"
        )
    if isinstance(source, Mapping) or not isinstance(source, Iterable):
        raise ArgumentTypeError(
            f"a source is a Path, a list of Paths or an iterable of strings, not {kind.__name__}"
        )


def _unless_file_names(items: Iterator[Any], *, is_lazy: bool) -> Iterator[str]:
    """Return the same items, unless they are file names, as from `glob.glob` or `os.listdir`.

    A lazy source is read no further than its first document.
    """
    first, names = [], []
    for item in islice(items, _NAMES_CHECKED):
        first.append(item)
        if isinstance(item, str) and _is_file_name(item):
            names.append(item)
        elif is_lazy:
            break
    if 2 * len(names) > len(first):
        raise ArgumentTypeError(
            f"strings are documents, but these are file names, such as {public(names[0])!r}; pass "
            "a Path for each, or tokenry.corpus.LiteralTexts(strings) if the names are the text"
        )
    return chain(first, items)


def _is_file_name(text: str) -> bool:
    """Tell whether a string is more likely the name of a file than a document."""
    if len(text) > _LONGEST_NAME or "\n" in text or not re.search(r"\w", text):  # such as "."
        return False
    if os.path.exists(text):
        return True
    if text.split(maxsplit=1) != [text]:  # it has white space
        return False
    if any(naming(public(text))):  # it ends like a data file
        return True
    if is_url(text):
        return bool(re.match(r"\w+://", text)) and not is_web(text)
    return "*" in text and os.path.isdir(os.path.dirname(text.partition("*")[0]))


def _files(paths: list[os.PathLike[str]], format: str | None) -> Selection:
    """Return the files that the paths stand for, in order."""
    names = list(map(location, paths))
    listings = list(map(list_files, names))
    files: list[File] = []
    passed_over: list[str] = []
    if (folder := _whole_folder(names)) is not None:
        listings, passed_over = _as_in_folder(listings, folder, format)
    for name, entries in zip(names, listings, strict=True):
        if entries and entries[0].below:
            selection = select(name, entries, format)
            files += selection.files
            passed_over += selection.passed_over
        else:  # a file that is named is read, whatever it is called
            files += [entry.file for entry in entries]
    return Selection(files, passed_over)


def _as_in_folder(
    listings: list[list[Entry]], folder: str, format: str | None
) -> tuple[list[list[Entry]], list[str]]:
    """Return the listings without what is not data in `folder`, and the names of the rest."""
    entries = chain.from_iterable(listings)
    inside = [entry._replace(below=entry.file.name.removeprefix(folder)) for entry in entries]
    files, passed_over = without_extras(inside, format)
    kept = set(files)
    return [[entry for entry in each if entry.file in kept] for each in listings], passed_over


def _whole_folder(names: list[str]) -> str | None:
    """Return the folder whose every entry is named, as when a shell has expanded `data/*`."""
    folders = {os.path.dirname(name) for name in names}
    if len(names) < 2 or len(folders) > 1 or is_url(names[0]):
        return None
    folder = as_folder(folders.pop())
    entries = map(with_slashes, glob.glob(glob.escape(folder) + "*"))
    return folder if set(entries) == set(names) else None
