"""Encodes a call's samples, each a text or a pair of texts, without the template."""

from array import array
from itertools import accumulate, chain, repeat
from operator import sub
from typing import Any

from tokenry.engine.engine import AlignedResult, CallOptions, Engine
from tokenry.errors import ArgumentError, ArgumentTypeError, Option
from tokenry.forking import cached_property
from tokenry.inputs.arguments import several

_TEXT = (str, bytes)


class Samples:
    """The `ids` of a call's texts, end to end: every sample's first text, then every second text.

    `bounds` has the start of each text among the ids, and then the end of the last. If `split`, a
    text is a list of words, which are encoded apart. `options` must add no template. `aligned` says
    that offsets will be needed, which saves encoding again to get them.
    """

    def __init__(
        self,
        engine: Engine,
        texts: list[Any],
        pairs: list[Any] | None,
        options: CallOptions,
        *,
        split: bool = False,
        aligned: bool = False,
        threads: int | None = None,
    ) -> None:
        self.engine, self.paired = engine, pairs is not None
        self._documents, self._options, self._threads = texts + (pairs or []), options, threads
        self._word_counts = None
        if split:
            lists = [listed(text, "each text, when split into words,") for text in self._documents]
            self._word_counts = list(map(len, lists))
            self._documents = list(chain.from_iterable(lists))
        try:
            result = (
                self.aligned if aligned else engine.encode_batch(self._documents, options, threads)
            )
        except ArgumentTypeError:
            raise self._wrong_type(len(texts)) from None
        self.ids, self._ends = memoryview(result.ids).cast("i"), memoryview(result.ends).cast("q")
        self.bounds = self._ends
        if self._word_counts:
            firsts = accumulate(self._word_counts, initial=0)
            self.bounds = memoryview(array("q", map(self._ends.__getitem__, firsts)))

    @cached_property
    def aligned(self) -> AlignedResult:
        """The ids with their offsets. If the texts are split, those count within each word."""
        return self.engine.encode_batch(self._documents, self._options, self._threads, aligned=True)

    def words(self) -> memoryview:
        """The word of each id, as 32-bit numbers."""
        if not self._word_counts:
            return memoryview(self.aligned.words).cast("i")
        words = chain.from_iterable(map(range, self._word_counts))
        sizes = map(sub, self._ends[1:], self._ends)
        runs = (repeat(word, size) for word, size in zip(words, sizes, strict=False))
        return memoryview(array("i", chain.from_iterable(runs)))

    def _wrong_type(self, count: int) -> ArgumentTypeError:
        """The error that names the first item that is not a text. There are `count` first texts."""
        at, item = next(d for d in enumerate(self._documents) if not isinstance(d[1], _TEXT))
        kind = type(item).__name__
        if self._word_counts:
            return ArgumentTypeError(f"a word must be a str, not {kind}: {item!r:.60}")
        place = f"texts[{at}]" if at < count else f"pairs[{at - count}]"
        advice = "; for lists of words pass ", Option("is_split_into_words", True)
        problem = f"{place} must be a str, not {kind}"
        return ArgumentTypeError(problem, *(advice if isinstance(item, list) else ()))


def as_batch(texts: Any, pairs: Any, split: bool) -> tuple[list[Any], list[Any] | None, bool]:
    """The first texts, the second texts, and whether the call gave a batch or one sample."""
    if split or not isinstance(texts, _TEXT):
        texts = listed(texts, "texts")
    if _is_text(texts, split):
        # As in transformers, an empty second text is none.
        return [texts], None if pairs is None or pairs in ("", []) else [pairs], False
    if pairs is not None:
        pairs = listed(pairs, "pairs, beside a list of texts,")
        if len(pairs) != len(texts):
            raise ArgumentError(f"there are {len(texts)} texts but {len(pairs)} pairs; match them")
    elif all(_is_pair(sample, split) for sample in texts) and texts:
        texts, pairs = map(list, zip(*texts, strict=True))
    return texts, pairs, True


def listed(items: Any, name: str) -> list[Any]:
    """The items as a list. A set, a str or a table is refused, and the message says `name`."""
    if isinstance(items, set):  # which has no order
        raise ArgumentTypeError(f"{name} must be a list of texts, not set")
    return items if type(items) is list else list(several(items, name))


def _is_text(item: Any, split: bool) -> bool:
    if split:
        return isinstance(item, (list, tuple)) and (not item or isinstance(item[0], _TEXT))
    return isinstance(item, _TEXT)


def _is_pair(item: Any, split: bool) -> bool:
    return isinstance(item, (list, tuple)) and len(item) == 2 and _is_text(item[0], split)
