"""A random order of billions of items that takes little memory, and is the same everywhere."""

from array import array

from xxhash import xxh3_64_intdigest

ROUNDS = 6


class Shuffle:
    """The order that `seed` gives to `range(count)`: `shuffle[i]` is the item at place `i`.

    The plain version is a shuffled list, which would take gigabytes. This is a Feistel network
    instead. It splits a number into two halves of `bits` bits, and in each round replaces `(left,
    right)` with `(right, left ^ table[right])`. A round can be undone, so it permutes the numbers
    of `2 * bits` bits, whatever its random table holds. A table has at most about `2 * sqrt(count)`
    entries.

    A result of `count` or more is put through the network again, which is called cycle walking. At
    least a quarter of the numbers are below `count`, so that takes few turns.

    >>> sorted(Shuffle(5, seed=1)[place] for place in range(5))
    [0, 1, 2, 3, 4]
    """

    def __init__(self, count: int, seed: int) -> None:
        self.count, self.bits = count, (count.bit_length() + 1) // 2
        halves = range(1 << self.bits)
        keys = (b"%d %d %%d" % (seed, round) for round in range(ROUNDS))
        self.rounds = [
            array("I", [xxh3_64_intdigest(key % half) % len(halves) for half in halves])
            for key in keys
        ]

    def __getitem__(self, index: int) -> int:
        while True:
            left, right = divmod(index, 1 << self.bits)
            for table in self.rounds:
                left, right = right, left ^ table[right]
            if (index := left << self.bits | right) < self.count:
                return index

    def in_epoch(self, index: int, epoch: int) -> int:
        """Return the item at a place in another order for each epoch, with no further tables.

        Epoch 0 has the plain order. A later one shuffles, turns by its number, and shuffles again.
        """
        return self[(self[index] + epoch) % self.count] if epoch else self[index]
