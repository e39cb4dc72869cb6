"""Which tokens cover which words and graphemes, for a whole batch at once."""

from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tokenry.text.graphemes import graphemes

Numbers = NDArray[np.int64]


class Spans(NamedTuple):
    starts: Numbers
    ends: Numbers


def grapheme_spans(texts: list[str]) -> Spans:
    """In the texts laid end to end."""
    lengths = np.fromiter(map(len, chain.from_iterable(map(graphemes, texts))), np.int64)
    ends = lengths.cumsum()
    return Spans(ends - lengths, ends)


def laid_end_to_end(spans: Numbers, counts: Numbers, texts: list[str]) -> Spans:
    """`spans` has `counts[i]` rows for `texts[i]`, which count from the start of that text."""
    lengths = np.fromiter(map(len, texts), np.int64)
    shifts = np.repeat(lengths.cumsum() - lengths, counts)
    return Spans(spans[:, 0] + shifts, spans[:, 1] + shifts)


class Coverage:
    """Of tokens that are in order, in a text of this length."""

    def __init__(self, tokens: Spans, length: int) -> None:
        self._begun = np.bincount(tokens.starts + 1, minlength=length + 2).cumsum()
        self._ended = np.bincount(tokens.ends, minlength=length + 1).cumsum()

    def tokens_over(self, spans: Spans) -> Spans:
        """For each span of the text, the range of the tokens that overlap it."""
        return Spans(self._ended[spans.starts], self._begun[spans.ends])

    def count_divided(self, spans: Spans) -> int:
        first, stop = self.tokens_over(spans)
        return int(np.count_nonzero(stop - first > 1))
