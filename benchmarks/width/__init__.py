"""Every public call, command and adapter beside its peers, on inputs of every size and kind.

Each module in `areas` lists its `JOBS`. These runs look for gaps; the tests check the results.
"""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from benchmarks.jobs import WARM_UP

Work = Callable[[], object]
# Loads a library and readies its input, in a process and a working folder of its own.
Entry = Callable[[list[str]], Work]


class Job(NamedTuple):
    name: str
    ours: Entry
    peers: dict[str, Entry]
    corpus: str = "english"
    megabytes: float = 1  # the usual input
    cores: int = 1


def each(load: Callable[[], Callable[[str], object]]) -> Entry:
    """An entry that calls what `load` returns on each document."""

    def entry(documents):
        call = load()
        call(WARM_UP)
        return lambda: deque(map(call, documents), 0)

    return entry


def whole(load: Callable[[], Callable[[list[str]], object]]) -> Entry:
    """An entry that calls what `load` returns once, on all the documents."""

    def entry(documents):
        call = load()
        call([WARM_UP])
        return lambda: call(documents)

    return entry
