"""A bounded sample of a corpus, divided into text to train on and text to candidates by."""

import heapq
from collections.abc import Iterable, Iterator

from xxhash import xxh3_64_intdigest

from tokenry.analysis.reading import passages
from tokenry.corpus.items import TextGroup
from tokenry.errors import ArgumentError

EXCERPT = 2000  # characters; a longer document is divided, so that one file is enough


def hold_out(groups: Iterable[TextGroup], share: float, limit: int) -> tuple[list[str], list[str]]:
    """Return training text and held-out text, of at most `limit` characters together.

    The held-out text has about `share` of the excerpts. The sample is the excerpts with the highest
    hashes, and the lowest of those are held out. So copies of an excerpt are never on both sides,
    and the order of the documents changes nothing.
    """
    kept: list[tuple[int, str]] = []
    size, floor = 0, -1  # `floor` is the highest hash that has been dropped
    for group in groups:
        for excerpt in filter(str.strip, _excerpts(group.texts)):
            key = xxh3_64_intdigest(excerpt.strip().encode(errors="surrogatepass"))
            if key > floor:
                heapq.heappush(kept, (key, excerpt))
                size += len(excerpt)
            while size > limit:
                floor, dropped = heapq.heappop(kept)
                size -= len(dropped)
    keys = sorted({key for key, _ in kept})
    if len(keys) < 2:
        raise ArgumentError(
            "there is too little text to keep a part out of training; give at least two different"
            f" documents, or one of over {EXCERPT:,} characters"
        )
    cut = keys[min(max(round(share * len(keys)), 1), len(keys) - 1)]
    kept.sort()
    return [text for key, text in kept if key >= cut], [text for key, text in kept if key < cut]


def _excerpts(texts: list[str]) -> Iterator[str]:
    for text in texts:
        if len(text) <= EXCERPT:
            yield text
        else:
            yield from (excerpt for excerpt, _ in passages([text], EXCERPT))
