"""Graphemes, Unicode's words, n-grams and multiwords."""

import subprocess
import sys
from pathlib import Path

import nltk
import pytest

from tests.fixtures import corpora
from tokenry import TokenryError, collocations, grapheme_spans, graphemes, ngrams, words


@pytest.fixture
def segments(udhr):
    """The cases of one of Unicode's test files, each as a list of segments."""

    def segments(name):
        lines = (corpora.DATA / "unicode" / name).read_text(encoding="utf-8").splitlines()
        cases = [line.split("#")[0].split("÷")[1:-1] for line in lines if line.startswith("÷")]
        assert len(cases) > 700
        return [
            ["".join(chr(int(code, 16)) for code in part.split("×")) for part in case]
            for case in cases
        ]

    return segments


def test_graphemes_pass_unicodes_test(segments):
    for expected in segments("GraphemeBreakTest.txt"):
        assert graphemes("".join(expected)) == expected
    assert grapheme_spans("தமிழ்") == [(0, 1), (1, 3), (3, 5)]


def test_the_unicode_style_passes_unicodes_test_but_for_white_space(segments):
    for case in segments("WordBreakTest.txt"):
        expected = [word for segment in case if (word := segment.lstrip())]
        assert words("".join(case), style="unicode") == expected


@pytest.mark.parametrize("n", [1, 2, 4, 5])
def test_ngrams_are_those_of_nltk(n):
    tokens = ["Data", "science", "is", "fun"]
    assert ngrams(iter(tokens), n) == list(nltk.ngrams(tokens, n))
    padded = nltk.lm.preprocessing.pad_both_ends(tokens, n)
    assert ngrams(tokens, n, pad=("<s>", "</s>")) == list(nltk.ngrams(padded, n))


def test_ngrams_of_a_string_keep_graphemes_whole():
    assert ngrams("தமிழ்", 2) == ["தமி", "மிழ்"]


@pytest.mark.parametrize(
    "call",
    [
        lambda: ngrams("ab", 0),
        lambda: ngrams("ab", 1.5),
        lambda: ngrams(None, 1),
        lambda: ngrams("ab", 2, pad="<s>"),
        lambda: graphemes(b"ab"),
        lambda: collocations(["a", "b"]),
        lambda: collocations([], score="best"),
    ],
)
def test_a_wrong_argument_is_refused(call):
    with pytest.raises(TokenryError):
        call()


def test_listed_expressions_become_one_token():
    listed = ["telephone booth", ("post", "office"), "post office box"]
    text = "telephone booth is nearby the Post Office"
    assert words(text, multiwords=listed) == [
        "telephone booth",
        "is",
        "nearby",
        "the",
        "Post Office",
    ]
    assert words("post office box", multiwords=listed) == ["post office box"]


def test_an_expression_is_found_where_a_pattern_matched_it():
    assert words("a-a b", pattern=r"\w(?!-)", multiwords=["a b"]) == ["a b"]


@pytest.mark.parametrize("text", ["post, office", "post\r\n\r\noffice"])
def test_an_expression_spans_no_punctuation_or_paragraphs(text):
    assert words(text, multiwords=["post office"], drop_punctuation=True) == ["post", "office"]


@pytest.mark.parametrize(
    ("score", "name"), [("pmi", "pmi"), ("t", "student_t"), ("likelihood", "likelihood_ratio")]
)
def test_collocation_scores_are_those_of_nltk(score, name, corpus):
    tokens = words(" ".join(corpus("english")[:20]))
    finder = nltk.BigramCollocationFinder.from_words(tokens)
    expected = dict(finder.score_ngrams(getattr(nltk.BigramAssocMeasures, name)))
    best = collocations([tokens], score=score)[:50]
    assert [one.score for one in best] == pytest.approx([expected[one.words] for one in best])
    assert words(" ".join(best[0].words), multiwords=best) == [" ".join(best[0].words)]


def test_eliza_asks_about_needs_and_family():
    script = Path(__file__).parents[2] / "examples" / "eliza.py"
    said = "I need some help\nMy mother takes care of me\nI'm sad.\n"
    replies = subprocess.check_output([sys.executable, script], input=said, text=True).splitlines()
    assert replies[1:] == [
        "What would it mean to you if you got some help?",
        "Tell me more about your family.",
        "How long have you been sad?",
    ]
