"""Ctrl-C reaches into every long compiled loop, and leaves a learner whole."""

import random
import sys
from contextlib import suppress
from itertools import count

import pytest

from tests.interrupts import assert_interruptible
from tokenry import EntropyLearner, train
from tokenry.training.bpe.pairs import PairCounts
from tokenry.training.counting.counter import Counter
from tokenry.training.counting.counts import PieceCounts
from tokenry.training.entropy.contexts import count_contexts, find_contexts
from tokenry.training.entropy.network import Network
from tokenry.training.unigram.lattice import Lattice
from tokenry.training.unigram.seeds import Seeds


def letters(size):
    return random.Random(0).randbytes(size).translate(b"ACGT" * 64).decode()


def splitting():
    text = letters(8_000_000)
    texts = PieceCounts((text[at : at + 20], 1) for at in range(0, len(text), 20))
    counter = Counter(train(["a"], merges=0).spec)
    return lambda: counter.split(texts)


def pairing():
    pieces, model = PieceCounts([(letters(8_000_000), 1)]), train(["a"], merges=0).spec.model
    return lambda: PairCounts(pieces, model, True, 300)


def seeding():
    pieces = PieceCounts([(letters(2_000_000), 1)])
    return lambda: Seeds(pieces, "", 10**6, 2, 8, 8)


def expecting():
    return Lattice(Seeds(PieceCounts([(letters(1_500_000), 1)]), "", 10**6, 2, 4, 4)).expect


def finding_contexts():
    count_contexts(network := Network(10**6), letters(100_000))
    text = letters(3_000_000)
    return lambda: find_contexts(network, text)


@pytest.mark.parametrize("phase", [splitting, pairing, seeding, expecting, finding_contexts])
def test_a_signal_is_handled_inside_each_phase(phase):
    assert_interruptible(phase())


@pytest.mark.parametrize("turn", range(1, 16))
def test_an_interrupted_learner_keeps_what_it_knew(turn):
    """The line is long enough for the network to be built anew, with more room."""
    learner, calls = EntropyLearner("greedy"), count(1)
    learner.observe(["THE", "THE"])
    known, lines = learner.counts(), [letters(10_000)]

    def interrupt(frame, event, _):
        if event == "call" and next(calls) == turn:
            raise KeyboardInterrupt

    with suppress(KeyboardInterrupt):
        try:
            sys.setprofile(interrupt)
            learner.observe(lines)
        finally:
            sys.setprofile(None)
    assert all(learner.counts()[token] >= number for token, number in known.items())
