"""How many threads a call uses."""

import os
import sys

from tokenry.errors import ArgumentError, Option


def thread_count(threads: int | None, keyword: str = "threads") -> int:
    """The number given or, for None, that of the cores that this process may use."""
    if threads is None:
        return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    if not isinstance(threads, int) or threads < 1:
        raise ArgumentError(
            Option(keyword), f" must be a positive whole number or None, not {threads!r}"
        )
    return threads
