"""What a load has learned from outside, so that a later one can tell that nothing has changed.

Parsing a tokenizer's files takes ten times as long as checking them. So while a source is read,
each look at a file or a variable is noted as a fact: a probe, its argument and its answer. Loading
the folder `m` gives facts such as these:

    kind     "m/config.json"       None, as there is no such file
    kind     "m/tokenizer.json"    1355256, its size
    content  "m/tokenizer.json"    "7c1e…", a digest of its bytes

If every probe still gives its answer, reading the source again would give the same spec.
"""

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from xxhash import xxh3_128_hexdigest

T = TypeVar("T")
Fact = tuple[str, str, object]  # the name of a probe, its argument and its answer
FOLDER, OTHER = "folder", "other"
UNREPEATABLE: Fact = ("", "", None)

_noted: ContextVar[list[Fact]] = ContextVar("facts")


def kind(path: str) -> int | str | None:
    """The size of a file, FOLDER, OTHER for a pipe, a device or a broken link, or None."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return OTHER if os.path.lexists(path) else None
    if stat.S_ISREG(status.st_mode):
        return status.st_size
    return FOLDER if stat.S_ISDIR(status.st_mode) else OTHER


def content(path: str) -> str:
    """A digest of a file's bytes."""
    with open(path, "rb", buffering=0) as file:
        return xxh3_128_hexdigest(file.readall())


def start(size_and_path: str) -> str:
    """A digest of a file's first bytes. The argument is their number, a space and the path."""
    size, _, path = size_and_path.partition(" ")
    with open(path, "rb") as file:
        return xxh3_128_hexdigest(file.read(int(size)))


def names(folder: str) -> list[str]:
    """The names in a folder, in order. What cannot be listed has none."""
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


def variable(name: str) -> str | None:
    """The value of an environment variable."""
    return os.environ.get(name)


def hub_setting(name: str) -> str:
    """The value of one of the constants of `huggingface_hub`."""
    from huggingface_hub import constants

    return str(getattr(constants, name))


_PROBES = {probe.__name__: probe for probe in (kind, content, start, names, variable, hub_setting)}


@contextmanager
def recording() -> Iterator[list[Fact]]:
    """Give a list that gathers the facts which this thread notes meanwhile."""
    token = _noted.set([])
    try:
        yield _noted.get()
    finally:
        _noted.reset(token)


def observe(probe: Callable[[str], T], argument: str | os.PathLike[str]) -> T:
    """Ask one of the probes above, and note its answer."""
    answer = probe(os.fspath(argument))
    _noted.get([]).append((probe.__name__, os.fspath(argument), answer))
    return answer


def note_content(path: str | os.PathLike[str], data: bytes) -> None:
    """Note the bytes that were read from a path. Those of a pipe cannot be read twice."""
    if observe(kind, path) == len(data):  # checked first, so `content` never opens a pipe
        _noted.get([]).append(("content", os.fspath(path), xxh3_128_hexdigest(data)))
    else:
        note_unrepeatable()


def note_start(path: str | os.PathLike[str], data: bytes) -> None:
    """Note the first bytes of a file, where the rest of it does not matter."""
    if isinstance(observe(kind, path), int):
        _noted.get([]).append(("start", f"{len(data)} {os.fspath(path)}", xxh3_128_hexdigest(data)))
    else:
        note_unrepeatable()


def note_unrepeatable() -> None:
    """Note that this load must not be skipped next time, as when it downloads or warns."""
    _noted.get([]).append(UNREPEATABLE)


def still_hold(facts: list[Fact]) -> bool:
    """Whether each probe gives the same answer now."""
    try:
        return all(_PROBES[name](argument) == answer for name, argument, answer in facts)
    except OSError:
        return False
