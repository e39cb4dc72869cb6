"""The texts with the highest counts, in an order that depends on nothing else."""

from collections.abc import Iterable
from itertools import islice

BLOCK = 1 << 17  # texts that are sorted at once, which bounds memory and the wait for Ctrl-C


def commonest(counts: Iterable[tuple[str, int]], size: int) -> dict[str, int]:
    """At most `size` of the texts, by falling count and rising code points.

    >>> commonest([("c", 1), ("b", 1), ("z", 2)], 2)
    {'z': 2, 'b': 1}
    """
    rest, best = iter(counts), dict[str, int]()
    while block := dict(islice(rest, max(size, BLOCK))):
        block |= best
        ranked = sorted(sorted(block), key=block.__getitem__, reverse=True)
        best = {text: block[text] for text in ranked[:size]}
    return best
