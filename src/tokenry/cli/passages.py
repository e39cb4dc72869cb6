"""Divides a long document, as it arrives, at places where that changes no word or sentence."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

WINDOW = 2048  # characters on each side of a seam that could bear on it
SEARCHED = 4 * WINDOW
TRIES = 20  # of each sort of place
LONGEST = 250_000  # characters of a sentence that is sure to stay whole

Split = Callable[[str], list[str]]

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
    parts: Iterable[str], split: Split, finer: Split | None = None
) -> Iterator[tuple[int, str, bool]]:
    """Texts that `split` divides as it would the whole, with offsets, and which one is the last.

    If `split` gives sentences, `finer` gives words: a sentence too long to hold is cut between two.
    """
    held: list[str] = []
    offset = size = 0
    for part in parts:
        seam = _seam(held[-1], split) if held else None
        if not seam and finer and size > LONGEST and (seam := _seam(held[-1], finer)):
            seam += size - len(held[-1])
            held = ["".join(held)]
            seam = _sentence_seam(held[0], seam, split)
        if seam:
            passage = "".join([*held[:-1], held[-1][:seam]])
            yield offset, passage, False
            offset += len(passage)
            held = [held[-1][seam:]]
            size = len(held[0])
        held.append(part)
        size += len(part)
    yield offset, "".join(held), True


def _sentence_seam(text: str, place: int, split: Split) -> int:
    """The start of the sentence that holds `place`; `place` if that is too long; or else 0."""
    *earlier, last = split(text[:place]) or [""]
    if earlier:
        return text.rindex(last, 0, place)
    if len(last) <= LONGEST:
        return 0
    warnings.warn(f"a sentence of over {LONGEST:,} characters is written in parts", stacklevel=1)
    return place


def _seam(text: str, split: Split) -> int | None:
    """A place near the end, where splitting the two sides gives what splitting both does."""
    stop = len(text) - WINDOW
    start = max(WINDOW, stop - SEARCHED)
    for found in chain(*(islice(place.finditer(text, start, stop), TRIES) for place in _PLACES)):
        at = found.end()
        left, right = text[at - WINDOW : at], text[at : at + WINDOW]
        if split(left) + split(right) == split(left + right):
            return at
    return None
