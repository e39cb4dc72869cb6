"""Zipf's and Heaps' laws: the curves, and their fits by least squares on logarithms."""

import math
from collections import Counter
from dataclasses import dataclass
from statistics import correlation, linear_regression

import numpy as np
from numpy.typing import NDArray

Points = list[tuple[int, int]]

STEP = 1.25  # between points, so that each order of magnitude weighs the same in a fit
LEAST_POINTS = 5
LEAST_COUNT = 3  # rarer types form plateaus, which say more about the sample than the language
LEAST_INSTANCES = 100  # before this nearly every instance is a new type


@dataclass(frozen=True)
class Fit:
    """A power law that was fitted to a curve.

    Zipf's law is `count = constant / rank**exponent`. Heaps' law is `types = constant *
    instances**exponent`.
    """

    exponent: float
    """The exponent, which is called α in Zipf's law and β in Heaps'."""
    constant: float
    """The factor before the power."""
    r_squared: float
    """How well a straight line fits the logarithms, from 0 to 1."""


class TypeCounter:
    """Counts each type, and notes how the number of types grows with the instances."""

    def __init__(self) -> None:
        self.counts = Counter[str]()
        self.instances = 0
        self._points: Points = []
        self._next = 1  # the number of instances at which the next point is noted

    def add(self, units: list[str]) -> None:
        """Count more instances, in the order of the text."""
        start = 0
        while start < len(units):
            run = units[start : start + self._next - self.instances]
            self.counts.update(run)
            self.instances += len(run)
            start += len(run)
            if self.instances == self._next:
                self._points.append((self.instances, len(self.counts)))
                self._next = math.ceil(self._next * STEP)

    def curve(self) -> Points:
        """Return points of (instances, types) for Heaps' law, up to the last instance."""
        return sorted({*self._points, (self.instances, len(self.counts))} - {(0, 0)})


def rank_curve(falling: NDArray[np.int64]) -> Points:
    """Return points of (rank, count) for Zipf's law, given the counts in falling order."""
    ranks = np.geomspace(1, len(falling), int(math.log(len(falling), STEP)) + 2).round()
    return [(rank, int(falling[rank - 1])) for rank in sorted(set(map(int, ranks)))]


def zipf(curve: Points) -> Fit | None:
    """Fit Zipf's law to a rank curve. Return None if it has too few points, or is flat."""
    return _fit([(rank, count) for rank, count in curve if count >= LEAST_COUNT], sign=-1)


def heaps(curve: Points) -> Fit | None:
    """Fit Heaps' law to a growth curve. Return None if it has too few points, or is flat."""
    return _fit([point for point in curve if point[0] >= LEAST_INSTANCES], sign=1)


def _fit(points: Points, sign: int) -> Fit | None:
    xs, ys = [math.log(x) for x, _ in points], [math.log(y) for _, y in points]
    if len(points) < LEAST_POINTS or len(set(ys)) == 1:
        return None
    slope, intercept = linear_regression(xs, ys)
    return Fit(sign * slope, math.exp(intercept), correlation(xs, ys) ** 2)
