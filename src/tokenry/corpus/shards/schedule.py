"""Which source each window of a mix comes from, so that every prefix keeps the weights.

Take two sources, the first with the share 0.7. Of the first `n` windows it gives
`floor(0.7 * n + 0.5)`, which is 1, 1, 2, 3, 4, 4, 5 for `n` from 1 to 7. So the order is
A B A A A B A, and no prefix is a whole window off. Window `n` follows from the counts at `n` and
`n + 1` alone, so training can resume anywhere.

More sources are halved again and again, and the same rule chooses between each two halves. Each
level adds less than one window to the error.

Ranks must not all take from one source at the same step. So each has its own phase in place of the
0.5: four ranks have 1/8, 3/8, 5/8 and 7/8. That spreads their roundings evenly, and they cancel.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from tokenry.corpus.shards.shuffling import Shuffle


class Fork(NamedTuple):
    """A choice between two groups of sources, each a further fork or one source's number.

    Of its first `n` windows, `(n * share + phase) // scale` come from the left.
    """

    left: "Fork | int"
    right: "Fork | int"
    share: int
    phase: int
    scale: int


def schedule(weights: Sequence[Fraction], rank: int, world_size: int) -> Fork | int:
    """Return one rank's tree of forks. Every weight must be above 0."""

    def tree(start: int, end: int) -> Fork | int:
        if end - start == 1:
            return start
        middle = (start + end) // 2
        share = Fraction(sum(weights[start:middle]), sum(weights[start:end]))
        # Each fork deals the phases in another order, or a rank would round alike at every level.
        phase = Fraction(2 * Shuffle(world_size, seed=middle)[rank] + 1, 2 * world_size)
        scale = share.denominator * phase.denominator
        halves = tree(start, middle), tree(middle, end)
        return Fork(*halves, int(share * scale), int(phase * scale), scale)

    return tree(0, len(weights))


def draw(tree: Fork | int, index: int) -> tuple[int, int]:
    """Return the source of a window, and how many windows that source has given before it.

    >>> tree = schedule([Fraction(7), Fraction(3)], rank=0, world_size=1)
    >>> [draw(tree, index) for index in range(7)]
    [(0, 0), (1, 0), (0, 1), (0, 2), (0, 3), (1, 1), (0, 4)]
    """
    while isinstance(tree, Fork):
        from_left, rest = divmod(index * tree.share + tree.phase, tree.scale)
        if rest + tree.share >= tree.scale:  # the count goes up at this window
            tree, index = tree.left, from_left
        else:
            tree, index = tree.right, index - from_left
    return tree, index
