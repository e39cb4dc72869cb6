"""What a job is, and the tools that it has while it runs.

This job times `count` on each document, for Tokenry and one peer, in two cells:

    def count(run):
        return run.each(run.load().count, run.input)

    JOBS = [Job("count", count, right_counts, ["gpt2 english", "bert code"], ["tokie"])]

A job's function is called twice in a fresh process, each time in an empty folder: first on two
sentences, to get imports and one-off costs out of the way, and then on the cell's input.
"""

import gc
import mmap
import resource
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.libraries import LIBRARIES, Files, Library

OURS = "tokenry"


class Job(NamedTuple):
    """One thing to time. The modules in `jobs/` list theirs in `JOBS`."""

    name: str
    # Does the work once with `run.library`, timed by one of the run's methods. Returns the output.
    function: Callable[["Run"], Any]
    # Takes the `Case` and the output, and says of each of its parts whether it is right.
    check: Callable[[Any, Any], list[bool]]
    # Each names, as it needs, a tokenizer, a corpus, a kind of input and cores: "t5 code 2-cores".
    cells: Sequence[str] = ("english",)
    # The likely leader goes first, since the others are stopped once they are far behind it.
    peers: Sequence[str] = ()
    megabytes: float = 1
    # Makes `run.input` from the `Case`, once for all the libraries.
    prepare: Callable[[Any], Any] = lambda case: case.texts
    # Finds the Python that runs every library, if they need an environment of their own.
    python: Callable[[], Path] | None = None


def stride(count: int) -> int:
    """Return the step that takes about 200 of `count` outputs, and at least one in a hundred."""
    return min(max(count // 200, 1), 100)


def sample(items: Sequence[Any]) -> list[Any]:
    """Return the items that are checked, which are spread evenly."""
    return [items[index] for index in range(0, len(items), stride(len(items)))]


@cache
def warmed(library: str, files: Files) -> Library:
    return LIBRARIES[library](files)


@dataclass
class Run:
    """One library's pass over one input, and what was measured of it."""

    library: str
    tokenizer: str
    files: Files | None
    input: Any
    limit: float = 0  # the seconds after which the process ends itself, or 0 for no limit
    is_warm_up: bool = False
    seconds: float | None = None
    peak_megabytes: float = 0
    notes: dict[str, float] = field(default_factory=dict)  # other figures to show, by their unit

    @property
    def is_ours(self) -> bool:
        return self.library == OURS

    def load(self) -> Library:
        """Return the library with the cell's tokenizer: the same one that the warm-up used."""
        return warmed(self.library, self.files)

    def time(self, function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        """Time one call, and return its result."""
        if not self.is_warm_up:
            touch_memory()
            gc.collect()
        Path("/proc/self/clear_refs").write_text("5")  # Linux forgets the peak of memory so far
        signal.setitimer(signal.ITIMER_REAL, self.limit)
        start = time.perf_counter()
        result = function(*arguments, **options)
        self.seconds = time.perf_counter() - start
        signal.setitimer(signal.ITIMER_REAL, 0)
        self.peak_megabytes = memory(Path("/proc/self/status").read_text(), "VmHWM")
        return result

    def each(self, function: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
        """Time a call for each item, and return the `sample` of the results.

        The others are dropped at once, as keeping them would time the garbage collector.
        """
        return self.time(list, islice(map(function, items), 0, None, stride(len(items))))

    def python(self, *arguments: str) -> str:
        """Time a new interpreter from start to exit, and return what it printed."""
        with open("stdout", "wb") as stdout:
            self.time(subprocess.run, [sys.executable, *arguments], stdout=stdout, check=True)
        self.peak_megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6
        return Path("stdout").read_text("utf-8")


def touch_memory(size: int = 500_000_000) -> None:
    """Use and free memory, as a virtual machine's first use of a page costs 50 times its second.

    Small pages are taken from scraps first, so touching those leaves many huge pages unused.
    """
    for kind in mmap.MADV_HUGEPAGE, mmap.MADV_NOHUGEPAGE:
        with mmap.mmap(-1, size, mmap.MAP_PRIVATE) as pages:
            pages.madvise(kind)
            pages[:: mmap.PAGESIZE] = bytes(len(range(0, size, mmap.PAGESIZE)))


def memory(status: str, name: str) -> float:
    """Return the megabytes in Linux's status of a process: "VmRSS" now, or "VmHWM" at the peak."""
    return int(status.partition(f"{name}:")[2].split()[0]) * 1024 / 1e6
