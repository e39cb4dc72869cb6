"""Unigram scores, against the doubles that `tokenizers` holds."""

import json

from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from tokenry.errors import ConversionError
from tokenry.formats.tokenizer_json import read
from tokenry.formats.tokenizer_json.scores import parse_score, spell_score

NUMBERS = st.from_regex(
    r"-?(0|[1-9][0-9]{0,24})(\.[0-9]{1,24})?([eE][+-]?[0-9]{1,2}|e-3[0-4][0-9])?", fullmatch=True
)


def held(data):
    # The reference writes the shortest text of each double, which Python reads exactly.
    model = json.loads(Tokenizer.from_buffer(data).to_str())["model"]
    return [score for _, score in model["vocab"]]


def reference_score(text):
    return held(b'{"model": {"type": "Unigram", "vocab": [["a", %s]]}}' % text)[0]


@given(NUMBERS.map(str.encode))
def test_a_number_is_read_and_written_as_the_reference_reads_it(text):
    score = parse_score(text)
    assert score == reference_score(text)
    assert reference_score(spell_score(score)) == score


@given(st.floats(-100, 0))
def test_any_score_is_written_exactly_or_refused_until_rounded(score):
    try:
        text = spell_score(score)
    except ConversionError:
        score = round(score, 12)
        text = spell_score(score)
    assert reference_score(text) == score


def test_real_scores_are_the_references(real):
    data = real("t5").read_bytes()
    model, expected = read(data).model, held(data)
    assert list(model.scores) == expected
    assert model.unk_score == min(expected) - 10
