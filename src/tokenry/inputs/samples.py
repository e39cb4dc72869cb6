"""A call's texts or pairs, encoded without the template. Offsets wait until they are needed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from tokenry.engine.core import Engine
from tokenry.engine.options import Options
from tokenry.engine.results import AlignedResult
from tokenry.errors import ArgumentError, ArgumentTypeError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_TEXT = (str, bytes)


class Samples:
    """`bounds` divides `ids` into every sample's first text, and then every sample's second.

    If `split`, a text is a list of words, which are encoded apart. `options` add no template.
    `aligned` says that offsets will be needed, which saves encoding twice.
    """

    def __init__(
        self,
        engine: Engine,
        texts: list[Any],
        pairs: list[Any] | None,
        options: Options,
        *,
        split: bool = False,
        aligned: bool = False,
        threads: int | None = None,
    ) -> None:
        self.engine, self.paired = engine, pairs is not None
        self._documents, self._options, self._threads = texts + (pairs or []), options, threads
        self._word_bounds = None
        if split:
            lists = [
                listed(words, "each text, when split into words,") for words in self._documents
            ]
            self._word_bounds = [0, *accumulate(map(len, lists))]
            self._documents = [word for words in lists for word in words]
        try:
            result = (
                self._aligned if aligned else engine.encode_batch(self._documents, options, threads)
            )
        except ArgumentTypeError:
            raise self._misfit(len(texts)) from None
        self.ids, self.bounds = memoryview(result.ids).cast("i"), memoryview(result.ends).cast("q")
        if self._word_bounds:
            import numpy as np

            self.bounds = np.asarray(self.bounds)[self._word_bounds].data

    @cached_property
    def _aligned(self) -> AlignedResult:
        return self.engine.encode_batch(self._documents, self._options, self._threads, aligned=True)

    def offsets(self) -> NDArray[np.int64]:
        """The span of each id in its text or, if the texts are split, in its word."""
        import numpy as np

        return np.frombuffer(self._aligned.offsets, np.int64).reshape(-1, 2)

    def words(self) -> memoryview:
        if not self._word_bounds:
            return memoryview(self._aligned.words).cast("i")
        import numpy as np

        firsts = np.repeat(self._word_bounds[:-1], np.diff(self._word_bounds))
        sizes = np.diff(np.frombuffer(self._aligned.ends, np.int64)).astype(np.intp)
        return np.repeat(np.arange(len(firsts)) - firsts, sizes).astype(np.int32).data

    def _misfit(self, count: int) -> ArgumentTypeError:
        at, item = next(d for d in enumerate(self._documents) if not isinstance(d[1], _TEXT))
        kind = type(item).__name__
        if self._word_bounds:
            return ArgumentTypeError(f"a word must be a str, not {kind}: {item!r:.60}")
        place = f"texts[{at}]" if at < count else f"pairs[{at - count}]"
        advice = "; for lists of words pass is_split_into_words=True" * isinstance(item, list)
        return ArgumentTypeError(f"{place} must be a str, not {kind}{advice}")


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
    if type(items) is list:
        return items
    if isinstance(items, (*_TEXT, Mapping, set)) or not isinstance(items, Iterable):
        raise ArgumentTypeError(f"{name} must be a list, not {type(items).__name__}")
    return list(items)


def _is_text(item: Any, split: bool) -> bool:
    if split:
        return isinstance(item, (list, tuple)) and (not item or isinstance(item[0], _TEXT))
    return isinstance(item, _TEXT)


def _is_pair(item: Any, split: bool) -> bool:
    return isinstance(item, (list, tuple)) and len(item) == 2 and _is_text(item[0], split)
