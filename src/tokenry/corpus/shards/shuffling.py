"""A random order of billions of items that takes no memory, and is the same everywhere."""

from xxhash import xxh3_64_intdigest

ROUNDS = 6


def shuffled(index: int, count: int, seed: int) -> int:
    """The item at `index` in the order that `seed` gives to `range(count)`.

    A Feistel network permutes the numbers of `2 * bits` bits. Applying it until the result is
    below `count` permutes those.
    """
    bits = (count.bit_length() + 1) // 2
    mask = (1 << bits) - 1
    while True:
        left, right = index >> bits, index & mask
        for round in range(ROUNDS):
            left, right = right, left ^ xxh3_64_intdigest(b"%d %d %d" % (seed, round, right)) & mask
        index = left << bits | right
        if index < count:
            return index
