"""A random order of billions of items that takes little memory, and is the same everywhere."""

from array import array

from xxhash import xxh3_64_intdigest

ROUNDS = 6


class Shuffle:
    """The order that `seed` gives to `range(count)`.

    A Feistel network permutes the numbers of `2 * bits` bits. Applying it until the result is
    below `count` permutes those.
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
