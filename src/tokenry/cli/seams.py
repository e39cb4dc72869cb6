"""Divides a long document, as it arrives, at places where that changes no word or sentence."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

WINDOW = 2048  # characters on each side of a seam that could bear on it
SEARCHED = 4 * WINDOW
TRIES = 20  # of each sort of place

# Where a seam is likely, the best first: after a blank line, a line, a stop, a space, anything.
_PLACES = [re.compile(place) for place in (r"\n\s*\n", r"\n", r"[.!?]\s|[。।]", r"\s", r".")]


class Passages(NamedTuple):
    """Whole documents and their lines, or one passage of a document, `offset` characters in."""

    file: str | None
    lines: Sequence[int]
    texts: list[str]
    offset: int = 0
    closes: bool = True


def passages(
    parts: Iterable[str], split: Callable[[str], list[str]]
) -> Iterator[tuple[int, str, bool]]:
    """Texts that `split` divides as it would the whole, with offsets, and which one is the last."""
    held: list[str] = []
    offset = 0
    for part in parts:
        if held and (seam := _seam(held[-1], split)):
            passage = "".join([*held[:-1], held[-1][:seam]])
            yield offset, passage, False
            offset += len(passage)
            held = [held[-1][seam:]]
        held.append(part)
    yield offset, "".join(held), True


def _seam(text: str, split: Callable[[str], list[str]]) -> int | None:
    """A place near the end, where splitting the two sides gives what splitting both does."""
    stop = len(text) - WINDOW
    start = max(WINDOW, stop - SEARCHED)
    for found in chain(*(islice(place.finditer(text, start, stop), TRIES) for place in _PLACES)):
        at = found.end()
        left, right = text[at - WINDOW : at], text[at : at + WINDOW]
        if split(left) + split(right) == split(left + right):
            return at
    return None
