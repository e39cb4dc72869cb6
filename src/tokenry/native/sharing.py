"""Spares threads from writing to the same reference counts, in a Python that has no GIL.

With a GIL, `pooled_cache` is `lru_cache`, and the others change nothing.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, TypeVar

import cython
from cython.cimports.tokenry.native.pool import Pool
from cython.cimports.tokenry.native.threads import FREE_THREADED, immortalize

F = TypeVar("F", bound=Callable[..., Any])


def lasting(*functions: object) -> None:
    """Stop counting the references to compiled functions, as Python does for its own.

    Their own module calls this as it is imported, when no other thread has them yet.
    """
    for function in functions:
        immortalize(function)


def uncounted(method: F) -> F:
    """A bound method, hidden from the interpreter, which would take references to its parts."""
    hidden: Any = partial(method) if FREE_THREADED else method
    return hidden


def pooled_cache(size: int) -> Callable[[F], F]:
    """A module's `lru_cache`, of which threads that are busy together have one each.

    So they share neither its lock nor the objects that it gives.
    """
    decorator: Any = partial(_PooledCache, size) if FREE_THREADED else lru_cache(size)
    return decorator


@cython.final
@cython.cclass
class _PooledCache:
    size: object
    function: Any
    idle: Pool

    def __init__(self, size: object, function: Any) -> None:
        self.size, self.function, self.idle = size, function, Pool()
        immortalize(self)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        cached = self.idle.take() or lru_cache(self.size)(self.function)  # type: ignore[call-overload]
        try:
            return cached(*arguments, **keywords)
        finally:
            self.idle.put(cached)
