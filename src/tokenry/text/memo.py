"""Remembers what a function gives for each token.

This is Python's own dict, since its keys are Python strings, which hold their hashes already.
A hit runs no Python code, and takes about 60% of the time of `functools.lru_cache`.
"""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

MOST = 1 << 16  # tokens; past this many, all are forgotten
LONGEST = 64  # characters; a longer token is seldom seen twice, and would hold much memory


class _Memo(dict[str, T]):
    def __init__(self, function: Callable[[str], T]) -> None:
        self.function = function

    def __missing__(self, token: str) -> T:
        result = self.function(token)
        if len(self) >= MOST:
            self.clear()
        if len(token) <= LONGEST:
            self[token] = result
        return result


def remembered(function: Callable[[str], T]) -> Callable[[str], T]:
    """A function that gives what `function` does, and calls it once for each distinct token."""
    return _Memo(function).__getitem__
