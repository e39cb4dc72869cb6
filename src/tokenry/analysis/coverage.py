"""Which tokens cover which words and graphemes, for many texts at once.

The texts are laid end to end, with a `GAP` between each two, and spans count from the start of the
first. One pass over two sorted arrays then serves all the texts.
"""

from collections.abc import Callable
from typing import Any

import cython
import numpy as np
from cython.cimports.tokenry.native.buffer import Buffer, push
from cython.cimports.tokenry.native.types import i32, isize
from numpy.typing import NDArray

from tokenry.text.graphemes import graphemes

Spans = NDArray[np.int64]  # a row of start and end for each, in order

GAP = "\0"  # is a grapheme by itself anywhere, so it never joins a text's first or last one


def grapheme_spans(text: str) -> Spans:
    """Return the span of each grapheme of a text."""
    found: list[str] = graphemes(text)
    result = np.empty((len(found), 2), np.int64)
    spans: isize[:, ::1] = result
    end: isize = 0
    at: isize
    for at in range(len(found)):
        spans[at, 0] = end
        end += len(cython.cast(str, found[at]))
        spans[at, 1] = end
    return result


def spans_in(texts: list[str], find: Callable[[str], list[tuple[int, int]]]) -> Spans:
    """Return the spans that `find` gives for each text, placed in the texts laid end to end."""
    spans: Buffer = Buffer(2 * cython.sizeof(cython.longlong))
    shift: isize = 0
    for text in texts:
        for start, end in find(text):
            span: cython.p_longlong = cython.cast(cython.p_longlong, push(spans))
            span[0], span[1] = shift + cython.cast(isize, start), shift + cython.cast(isize, end)
        shift += len(text) + len(GAP)
    return np.frombuffer(spans, np.int64).reshape(-1, 2)


def laid_end_to_end(spans: Spans, counts: Any, texts: list[str]) -> Spans:
    """Move spans that count from the start of their own text into the texts laid end to end.

    The first `counts[0]` spans belong to `texts[0]`, the next `counts[1]` to `texts[1]`, and so on.
    """
    lengths = np.fromiter(map(len, texts), np.int64) + len(GAP)
    shifts: Spans = np.repeat(lengths.cumsum() - lengths, counts)
    return spans + shifts[:, None]


def tokens_over(tokens: isize[:, ::1], spans: isize[:, ::1]) -> Any:
    """Return two rows: the first token that overlaps each span, and the one after the last.

    >>> tokens, words = np.array([[0, 2], [2, 5], [5, 9]]), np.array([[0, 5], [6, 9]])
    >>> tokens_over(tokens, words).tolist()
    [[0, 2], [2, 3]]
    """
    result = np.empty((2, spans.shape[0]), np.int32)
    found: i32[:, ::1] = result
    first: isize = 0
    stop: isize = 0
    at: isize
    for at in range(spans.shape[0]):
        while first < tokens.shape[0] and tokens[first, 1] <= spans[at, 0]:
            first += 1
        while stop < tokens.shape[0] and tokens[stop, 0] < spans[at, 1]:
            stop += 1
        found[0, at], found[1, at] = first, stop
    return result


def count_divided(tokens: Spans, spans: Spans) -> int:
    """Count the spans that more than one token overlaps."""
    first, stop = tokens_over(tokens, spans)
    return int(np.count_nonzero(stop - first > 1))
