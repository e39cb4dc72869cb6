"""A linear classifier over hashed features, and its training by logistic regression."""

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

CERTAIN = cython.declare(cython.const[cython.int], 1 << 20)
EPOCHS = cython.declare(cython.const[cython.int], 12)
RATE = cython.declare(cython.const[cython.double], 0.15)
# Each step hides this many in 256 of the features, so that the rest learn to cope with new words.
DROPOUT = cython.declare(cython.const[u64], 64)


@cython.cclass
class Classifier:
    """`weights` are signed bytes, and their number is a power of two."""

    def __init__(self, weights: bytes) -> None:
        self.memory = weights
        self.weights = self.memory
        self.shift = 65 - len(weights).bit_length()

    def score(self, features: Featuresp, place: isize) -> cython.int:
        """The logarithm of the odds that these are the features of a boundary, in UNITs."""
        score: cython.int = features.prior
        n: cython.int
        for n in range(features.count):
            score += self.weights[features.hashes[n] >> self.shift]
        return score


@cython.final
@cython.cclass
class Learner(Classifier):
    """Stands in for a classifier: it gives the right answers, and keeps what it was asked.

    So training and use share one scan of the text.
    """

    sheet: bytes
    answers: u8p
    examples: Buffer

    def __init__(self, weights: bytes) -> None:
        super().__init__(weights)
        self.examples = Buffer(cython.sizeof(Example))

    def expect(self, length: int, boundaries: Iterable[int]) -> None:
        """Take the answers for the next text, which has `length` characters."""
        sheet = bytearray(length + 1)
        for place in boundaries:
            sheet[place] = True
        self.sheet = bytes(sheet)
        self.answers = self.sheet

    def __len__(self) -> int:
        return int(self.examples.length)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=True)
    def score(self, features: Featuresp, place: isize) -> cython.int:
        example = cython.cast(cython.pointer[Example], push(self.examples))
        example.count, example.prior = features.count, features.prior
        example.answer = self.answers[place]
        n: cython.int
        for n in range(features.count):
            example.slots[n] = features.hashes[n] >> self.shift
        return CERTAIN if self.answers[place] else -CERTAIN

    def fit(self) -> bytes:
        """The weights that AdaGrad reaches from the given ones. It is deterministic."""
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
        return bytes([max(-127, min(lround(weights[n] * UNIT), 127)) & 0xFF for n in range(size)])


@cython.cfunc
@cython.exceptval(check=False)
def draw(state: cython.pointer[u64]) -> u64:
    """A random number of 32 bits."""
    state[0] = mix(state[0]) + 1
    return mix(state[0] ^ state[0] >> 32) >> 32


@cython.cfunc
@cython.exceptval(check=False)
def learn(
    example: cython.pointer[Example], weights: cython.p_double, size: isize, state: u64
) -> cython.void:
    """One step. The sum of each weight's squared gradients is `size` places after it."""
    kept = cython.declare(u32[MOST_FEATURES])
    slots: u32p = example.slots
    count: cython.int = 0
    score: cython.double = example.prior / cython.cast(cython.double, UNIT)
    n: cython.int
    for n in range(example.count):
        kept[count] = slots[n]
        count += draw(cython.address(state)) & 0xFF >= DROPOUT
    for n in range(count):
        score += weights[kept[n]]
    error: cython.double = example.answer - 1 / (1 + exp(-score))
    for n in range(count):
        weights[size + kept[n]] += error * error
        weights[kept[n]] += RATE * error / sqrt(weights[size + kept[n]] + 0.1)
