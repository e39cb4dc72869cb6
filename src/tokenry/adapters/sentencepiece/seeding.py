"""The one generator behind the sampling of every processor."""

from random import Random

_seeded: Random | None = None


def set_random_generator_seed(seed: int) -> None:
    """Make the samples that follow repeatable. They are not those that sentencepiece would draw."""
    global _seeded
    _seeded = Random(seed)


def next_seed() -> int | None:
    return _seeded.getrandbits(64) if _seeded else None
