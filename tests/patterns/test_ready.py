"""The ready automata cut text as the steps that they stand for."""

import random

import pytest
from tokenizers import pre_tokenizers

from tokenry.patterns import graphemes, one_of, run_of, script_runs, words
from tokenry.unicode import ranges

CHARACTERS = [chr(point) for point in range(0x110000) if not 0xD800 <= point <= 0xDFFF]
RANDOM = random.Random(0)
TEXTS = ["".join(RANDOM.choices("ab  1_.é\u0301жのカー中\u0378\n", k=12)) for _ in range(200)]


def reference_pieces(splitter, text):
    return [piece for piece, _ in splitter.pre_tokenize_str(text)]


def test_one_of_and_run_of(pieces):
    assert pieces(one_of(ranges("numeric")), "a12 ½") == ["1", "2", "½"]
    assert pieces(run_of(ranges("numeric")), "a12 ½") == ["12", "½"]


@pytest.mark.parametrize(
    ("automaton", "splitter"),
    [(words, pre_tokenizers.Whitespace()), (script_runs, pre_tokenizers.UnicodeScripts())],
)
def test_pieces_are_the_pre_tokenizers(automaton, splitter, pieces):
    shuffled = "".join(random.Random(0).sample(CHARACTERS[:0x20000], 0x20000))
    for text in [*TEXTS, shuffled, "".join(CHARACTERS)]:
        assert pieces(automaton("1.0"), text) == reference_pieces(splitter, text)


@pytest.mark.parametrize(
    "clusters",
    [
        ["\r\n", "\n", "\u0308", "\r"],
        ["g\u0308", " \u200d", "a"],
        ["\u1100\u1100\u1161\u11a8", "각\u11a8", "\u1161", "\u1100"],
        ["🇫🇷", "🇩🇪", "🇺"],
        ["👩🏽\u200d🚀", "a\u200d", "🚀"],
        ["क्षि", "त्\u200dय", "a्", "त"],
        ["\u06001", "\u0600", "\n"],
        ["நி", "กำ"],
    ],
)
def test_graphemes_follow_each_rule_of_uax_29(clusters, pieces):
    assert pieces(graphemes("1.0"), "".join(clusters)) == clusters
