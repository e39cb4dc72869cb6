"""N-grams of tokens, and of a string's characters."""

from collections.abc import Iterable
from typing import Any, TypeVar, overload

from tokenry.errors import ArgumentError, ArgumentTypeError, Option
from tokenry.text.graphemes import graphemes

T = TypeVar("T")

MAX_N = 1000
BLOCK = 1 << 14  # n-grams are made this many at a time, as Ctrl-C cannot stop a loop in C


@overload
def ngrams(  # type: ignore[overload-overlap]
    tokens: str, n: int, *, pad: tuple[str, str] | None = None
) -> list[str]: ...
@overload
def ngrams(
    tokens: Iterable[T], n: int, *, pad: tuple[T, T] | None = None
) -> list[tuple[T, ...]]: ...
def ngrams(tokens: Iterable[Any], n: int, *, pad: tuple[Any, Any] | None = None) -> list[Any]:
    """Every `n` tokens in a row, as tuples. A string gives strings of `n` graphemes.

    `pad` is a start and an end symbol, of which `n - 1` go on each side.

    >>> ngrams(["Data", "science", "is", "fun"], 3)
    [('Data', 'science', 'is'), ('science', 'is', 'fun')]
    >>> ngrams("fun", 2, pad=("<", ">"))
    ['<f', 'fu', 'un', 'n>']
    """
    if type(n) is not int and (isinstance(n, bool) or not hasattr(n, "__index__")):
        raise ArgumentTypeError(Option("n"), f" must be a whole number, not {n!r:.60}")
    if not 1 <= n <= MAX_N:
        raise ArgumentError(Option("n"), f" must be from 1 to {MAX_N}, not {n}")
    if not isinstance(tokens, (list, str, Iterable)):
        raise ArgumentTypeError(f"tokens must be a list or a str, not {type(tokens).__name__}")
    items = graphemes(tokens) if isinstance(tokens, str) else list(tokens)
    if pad is not None:
        if not isinstance(pad, tuple | list) or len(pad) != 2:
            raise ArgumentTypeError(
                Option("pad"), f" must be a pair such as ('<s>', '</s>'), not {pad!r:.60}"
            )
        items = [pad[0]] * (n - 1) + items + [pad[1]] * (n - 1)
    found: list[Any] = []
    for start in range(0, len(items) - n + 1, BLOCK):
        rows = zip(*[items[at : at + BLOCK] for at in range(start, start + n)], strict=False)
        found += map("".join, rows) if isinstance(tokens, str) else rows
    return found
