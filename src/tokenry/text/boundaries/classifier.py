"""A linear classifier over hashed features, and its training. The plain version is:

    score = prior + sum(weights[name, value] for name, value in features)

The weights are not kept in a dict but in an array, at the high bits of the hash of each name and
value. Two features may share a weight, and training copes with that (the "hashing trick"). Each
weight is one signed byte, so the whole array stays in the processor's cache.
"""

from collections.abc import Iterable

import cython
from cython.cimports.libc.math import exp, lround, sqrt
from cython.cimports.tokenry.native.buffer import Buffer, push
from cython.cimports.tokenry.native.hashing import mix
from cython.cimports.tokenry.native.types import isize, u8p, u32, u32p, u64
from cython.cimports.tokenry.text.boundaries.classifier import (
    MOST_FEATURES,
    UNIT,
    Example,
    Featuresp,
)

CERTAIN = cython.declare(cython.const[cython.int], 1 << 20)  # a score past every threshold
EPOCHS = cython.declare(cython.const[cython.int], 12)
RATE = cython.declare(cython.const[cython.double], 0.15)  # AdaGrad's learning rate
# Each step hides this many in 256 of the features, so that the rest learn to cope with new words.
DROPOUT = cython.declare(cython.const[u64], 64)


@cython.cclass
class Classifier:
    """Scores places. `weights` are signed bytes, and their number is a power of two."""

    def __init__(self, weights: bytes) -> None:
        self.memory = weights
        self.weights = self.memory
        self.shift = 65 - len(weights).bit_length()  # of a hash, to leave just an index

    def score(self, features: Featuresp, place: isize) -> cython.int:
        """The logarithm of the odds that these are the features of a boundary, in UNITs."""
        score: cython.int = features.prior
        n: cython.int
        for n in range(features.count):
            score += self.weights[features.hashes[n] >> self.shift]
        return score


@cython.final
@cython.cclass
class WeightLearner(Classifier):
    """Takes the classifier's place in training, so that training and use share one scan.

    Asked about a place, it gives the right answer, and keeps the features as an example for `fit`.
    """

    is_boundary: bytes
    answers: u8p
    examples: Buffer

    def __init__(self, weights: bytes) -> None:
        super().__init__(weights)
        self.examples = Buffer(cython.sizeof(Example))

    def expect(self, length: int, boundaries: Iterable[int]) -> None:
        """Take the answers for the next text, which has `length` characters."""
        is_boundary = bytearray(length + 1)
        for place in boundaries:
            is_boundary[place] = True
        self.is_boundary = bytes(is_boundary)
        self.answers = self.is_boundary

    def __len__(self) -> int:
        return int(self.examples.length)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=True)
    def score(self, features: Featuresp, place: isize) -> cython.int:
        """Keep the features as an example, and give a score that forces the right answer."""
        example = cython.cast(cython.pointer[Example], push(self.examples))
        example.count, example.prior = features.count, features.prior
        example.answer = self.answers[place]
        n: cython.int
        for n in range(features.count):
            example.slots[n] = features.hashes[n] >> self.shift
        return CERTAIN if self.answers[place] else -CERTAIN

    def fit(self) -> bytes:
        """The weights after logistic regression by AdaGrad, starting from the given ones.

        The examples are drawn in a fixed pseudo-random order, so the result is always the same.
        """
        size: isize = len(self.memory)
        memory: Buffer = Buffer(cython.sizeof(cython.double))
        weights = cython.cast(cython.p_double, memory.fill(2 * size, 0))
        n: isize
        for n in range(size):
            weights[n] = self.weights[n] / cython.cast(cython.double, UNIT)
        examples = cython.cast(cython.pointer[Example], self.examples.data)
        count: u64 = self.examples.length
        state: u64 = 1
        step: u64
        for step in range(EPOCHS * count):  # noqa: B007
            learn(examples + draw(cython.address(state)) % count, weights, size, state)
        # `& 0xFF` gives the byte that stores a negative weight.
        return bytes([max(-127, min(lround(weights[n] * UNIT), 127)) & 0xFF for n in range(size)])


@cython.cfunc
@cython.exceptval(check=False)
def draw(state: cython.pointer[u64]) -> u64:
    """A pseudo-random number of 32 bits, from a linear congruential generator that is mixed."""
    state[0] = mix(state[0]) + 1
    return mix(state[0] ^ state[0] >> 32) >> 32


@cython.cfunc
@cython.exceptval(check=False)
def learn(
    example: cython.pointer[Example], weights: cython.p_double, size: isize, state: u64
) -> cython.void:
    """Learn from one example. `weights[size + i]` is the sum of weight i's squared gradients."""
    kept = cython.declare(u32[MOST_FEATURES])
    slots: u32p = example.slots
    count: cython.int = 0
    score: cython.double = example.prior / cython.cast(cython.double, UNIT)
    n: cython.int
    for n in range(example.count):
        # Each slot is written, and stays only if a random byte passes. That needs no branch.
        kept[count] = slots[n]
        count += draw(cython.address(state)) & 0xFF >= DROPOUT
    for n in range(count):
        score += weights[kept[n]]
    error: cython.double = example.answer - 1 / (1 + exp(-score))
    for n in range(count):
        weights[size + kept[n]] += error * error
        weights[kept[n]] += RATE * error / sqrt(weights[size + kept[n]] + 0.1)
