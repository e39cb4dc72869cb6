"""Boundaries where branching entropy rises (Jin and Tanaka-Ishii 2006; Magistry and Sagot 2012).

Inside a word, each further letter makes the next one easier to guess; at its end, the guess gets
hard again. The same holds backwards. The numbers below were fitted on English and Chinese text.
"""

from typing import Any

import numpy as np

from tokenry.training.entropy.contexts import find_contexts
from tokenry.training.entropy.network import Network, levels_of

SMOOTHING = 2  # a context that was seen this often has half the weight of a common one
LETTER_WEIGHT = 30  # of the rise that is usual beside the two letters at a place
COHESION_WEIGHT = 0.5  # of how much more often those two meet than by chance
# The share of places to cut is (the entropy of one letter - LEAST_BITS) / BITS_PER_CUT.
LEAST_BITS, BITS_PER_CUT = 3.1, 8.8


def boundaries(contexts: Network, text: str) -> Any:
    """Whether a word seems to start at each letter of a text whose contexts have been counted."""
    rows, suffixes = contexts.rows(), contexts.suffixes()
    parents, counts = rows["parent"].astype(np.intp), rows["count"].astype(float)
    levels = levels_of(parents)
    letters, starting, ending = find_contexts(contexts, text)
    backward = _rise(counts, suffixes, parents, levels)[starting]
    forward = np.roll(_rise(counts, parents, suffixes, levels)[ending], 1)
    cohesion = _cohesion(counts, parents, suffixes, levels)[starting]
    evidence = backward + forward + LETTER_WEIGHT * _usual_rise(backward, letters)
    evidence -= COHESION_WEIGHT * np.roll(cohesion, 1)
    return evidence > np.quantile(evidence, 1 - _rate(counts[levels[0]]))


def _rise(counts: Any, shorter: Any, nearer: Any, levels: list[Any]) -> Any:
    """How much more than usual the entropy rises at one end of each string.

    `shorter` is each string without the letter at that end, and `nearer` is each string without the
    letter at its other end. The result is a mean over the string and all those nearer ones, in
    which a string that was seen more often weighs more.
    """
    seen = np.bincount(shorter, counts, len(counts))
    sums = np.bincount(shorter, counts * np.log2(counts.clip(1)), len(counts))
    entropy = np.log2(seen.clip(1)) - sums / seen.clip(1)
    rises, weights = np.zeros(len(counts)), np.zeros(len(counts))
    for level in levels[1:]:
        rise, confidence = (
            entropy[level] - entropy[shorter[level]],
            seen[level] / (seen[level] + SMOOTHING),
        )
        usual = (rise * confidence * counts[level]).sum() / max(
            (confidence * counts[level]).sum(), 1
        )
        rises[level] = rises[nearer[level]] + confidence * (rise - usual)
        weights[level] = weights[nearer[level]] + confidence
    return (rises / (weights + 0.1)).astype(np.float32)


def _cohesion(counts: Any, parents: Any, suffixes: Any, levels: list[Any]) -> Any:
    """The pointwise mutual information of the first two letters of each string."""
    result, pairs = np.zeros(len(counts), np.float32), levels[1]
    by_chance = counts[parents[pairs]] * counts[suffixes[pairs]] / max(counts[levels[0]].sum(), 1)
    result[pairs] = np.log2(counts[pairs].clip(1) / by_chance.clip(1e-9))
    for level in levels[2:]:
        result[level] = result[parents[level]]
    return result


def _usual_rise(rises: Any, letters: Any) -> Any:
    """The mean rise before the letter after each place, and after the letter before it.

    Each is scaled by how common the letter is, so a separator acts alike beside rare words too.
    """
    before = np.roll(letters, 1)
    return (np.bincount(letters, rises)[letters] + np.bincount(before, rises)[before]) / len(rises)


def _rate(counts: Any) -> float:
    """The share of places to cut: the more that one letter says, the shorter the words are."""
    shares = counts[counts > 0] / counts.sum()
    bits = -(shares * np.log2(shares)).sum()
    return float(np.clip((bits - LEAST_BITS) / BITS_PER_CUT, 0.1, 0.8))
