import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tokenry
from tests.text.test_sentences import CASES

PIECES = [
    *["Dr", "It", "was", "a", "1.", "12", "e.g", "U.S", "[4]", "(a)", ":)"],
    *["😍", "語", "した", "ம", "د"],
    *["#", "-", "---", "=", "*", "_", '"', "«", "»", "(", ")", "「", "」", "—", ";", ":", ","],
    *[".", ". ", ". ", "! ", "。", "...", " ", " ", "\n", "\r\n", "\n\n", "\n- ", "\u0301"],
]


def streamed(parts, language="en", **options):
    stream = tokenry.SentenceStream(language, **options)
    return [sentence for part in parts for sentence in stream.feed(part)] + stream.flush()


@pytest.mark.parametrize(("language", "marked"), CASES)
def test_a_letter_at_a_time_gives_the_same_sentences(language, marked):
    expected = [sentence.strip() for sentence in marked.split("|")]
    assert streamed(marked.replace("|", ""), language) == expected


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=120), st.integers(1, 9))
def test_any_parts_give_the_sentences_of_the_whole(pieces, size):
    text = "".join(pieces)
    parts = [text[at : at + size] for at in range(0, len(text), size)]
    assert streamed(parts) == tokenry.sentences(text)


def test_a_sentence_comes_once_it_is_sure():
    stream = tokenry.SentenceStream()
    assert stream.feed("It rained.") == []  # a quote or a footnote may follow
    assert stream.feed(" We") == ["It rained."]
    assert stream.feed(" met Dr. Rao") == []
    assert stream.flush() == ["We met Dr. Rao"]


def test_a_flush_starts_a_new_text():
    stream = tokenry.SentenceStream()
    assert stream.feed("He said (") + stream.flush() == ["He said ("]
    assert stream.flush() == []
    assert stream.feed("It rained. We left.)") + stream.flush() == ["It rained.", "We left.)"]


def test_the_options_are_those_of_sentences():
    text = "Ask Dep. Walker first."
    assert streamed(text, abbreviations=["Dep."]) == [text]


@pytest.mark.parametrize("unit", ["word ", " ", ". ", "\n"])
def test_a_long_text_with_no_end_is_kept_whole(unit):
    parts = ["It rained. We", *[unit] * 50_000, "left. So did they."]
    assert streamed(parts) == tokenry.sentences("".join(parts))


def test_bytes_are_refused():
    with pytest.raises(tokenry.TokenryError, match="decode it first"):
        tokenry.SentenceStream().feed(b"a")
