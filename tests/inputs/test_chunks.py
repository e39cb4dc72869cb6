"""Chunks fit their budget, lose no text, and end at the best break."""

import random
from itertools import pairwise

import pytest
import regex

from tests.fixtures.references import reference
from tokenry import ArgumentError, ArgumentTypeError, word_spans

FAMILY = "👨‍👩‍👧"
PARTS = [*"ab \n.", "word", "\r\n", "\n\n", "  ", "e\u0301", "🇩🇪", "中文。", "தமிழ்", "\x01", "1234"]


def texts_of(tok, text, *sizes):
    return [chunk.text for chunk in tok.chunks(text, *sizes)]


def assert_covers(chunks, text):
    assert (chunks[0].start, chunks[-1].end) == (0, len(text))
    assert all(chunk.text == text[chunk.start : chunk.end] for chunk in chunks)
    assert all(a.start < b.start <= a.end < b.end for a, b in pairwise(chunks))


@pytest.mark.parametrize("name", ["bert", "roberta", "t5", "mistral"])
def test_chunks_fit_and_cover_the_text(name, ours, udhr):
    tok, encode, rng = ours(name), reference(name).encode, random.Random(name)
    texts = ["".join(rng.choices(PARTS, k=rng.randrange(1, 120))) for _ in range(100)]
    for text in texts + [text[:1500] for text in rng.sample(udhr, 15)]:
        size, overlap = rng.choice([14, 20, 64]), rng.choice([0, 0, 3, 11])
        chunks = tok.chunks(text, size, overlap)
        assert_covers(chunks, text)
        for chunk in chunks:
            assert chunk.count == len(encode(chunk.text)) + tok.count("") <= size
        for left, right in pairwise(chunks):
            assert len(encode(text[right.start : left.end])) <= overlap
        if not overlap:
            assert "".join(chunk.text for chunk in chunks) == text
        edges = {0, *(match.end() for match in regex.finditer(r"\X", text))}
        inside = [chunk for chunk in chunks if chunk.end not in edges]
        assert all(len(regex.findall(r"\X", chunk.text)) == 1 for chunk in inside)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "parts",
    [
        ["One.\n\n", "Two. Three four five."],
        ["One.\n \n", "  Two. Three four five."],
        ["One\n\u2029", "Two. Three four five."],
        ["One two. ", "Three\nfour five six seven"],
        ['"One." ', "Three four five six"],
        ["一二。", "三四五六七"],
        ["one two\n", "  three four five six seven"],
        ["one two three four five ", "tday"],
    ],
)
def test_a_paragraph_outranks_a_sentence_a_line_and_a_word(ours, parts, newline):
    parts = [part.replace("\n", newline) for part in parts]
    assert texts_of(ours("bert"), "".join(parts), 8) == parts


def test_the_overlap_is_whole_words(ours):
    chunks = texts_of(ours("bert"), "one two three four five six seven", 6, 2)
    assert chunks == ["one two three four ", "three four five six ", "five six seven"]


@pytest.mark.parametrize("name", ["gpt2", "bert"])
@pytest.mark.parametrize("first", ["Overview", "Pneumonoultramicroscopicsilicovolcanoconiosis."])
def test_an_overlap_never_starts_inside_a_word_that_fits(ours, name, first):
    text = first + "\n\n" + "The committee met to discuss the long report. " * 20
    chunks = ours(name).chunks(text, 24, overlap=6)
    assert chunks[1].start == len(first) + 2
    assert all(text[chunk.start - 1].isspace() for chunk in chunks[1:])


@pytest.mark.parametrize("sentence", ["我们喜欢古典音乐。", "ฉันชอบฟังเพลงมาก"])
def test_an_overlap_starts_at_a_word_in_a_script_without_spaces(ours, sentence):
    text = (sentence + "\n") * 10
    word_starts = {start for start, _ in word_spans(text)}
    repeated = set()
    for overlap in range(1, 20):
        for left, right in pairwise(ours("gpt2").chunks(text, 60, overlap)):
            assert right.start in word_starts
            repeated.add(text[right.start : left.end])
    assert len(repeated) > 2 and "。\n" not in repeated


def test_a_word_longer_than_a_chunk_still_overlaps(ours):
    chunks = ours("gpt2").chunks("ACGT" * 100, 20, overlap=4)
    assert all(right.start < left.end for left, right in pairwise(chunks))


def test_an_overlap_starts_at_a_grapheme(ours):
    grapheme = "\u0600e\u0301"  # a sign that joins what follows it, a letter and its accent
    for overlap in range(1, 12):
        chunks = ours("gpt2").chunks(grapheme * 20, 20, overlap)
        assert all(chunk.start % len(grapheme) == 0 for chunk in chunks)


def test_a_grapheme_is_divided_only_if_it_does_not_fit(ours):
    tok = ours("gpt2")
    size = tok.count(FAMILY)
    assert texts_of(tok, FAMILY * 3, size + 3, 3) == [FAMILY] * 3
    assert "".join(parts := texts_of(tok, FAMILY, size - 1)) == FAMILY and len(parts) == 2
    with pytest.raises(ArgumentError, match="'👨' at 1 does not fit in max_tokens=1"):
        tok.chunks("a" + FAMILY, 1)


def test_the_template_counts_unless_it_is_left_out(ours):
    assert len(ours("bert").chunks("a b c d", 4)) == 2
    assert ours("bert").chunks("a b c d", 4, add_special_tokens=False) == [("a b c d", 0, 7, 4)]
    assert ours("bert").chunks("") == []


@pytest.mark.parametrize("unit", ["a", " ", "\n", "1234567890", "\u0301", "🇩🇪"])
def test_a_long_run_is_chunked(ours, unit):
    text = unit * (200_000 // len(unit))
    chunks = ours("gpt2").chunks(text, 256, 32)
    assert_covers(chunks, text)
    assert len(chunks) <= 1.3 * ours("gpt2").count(text) / (256 - 32)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        (("a", 2), ArgumentError, "max_tokens must be from 3"),
        (("a", 8, 6), ArgumentError, "overlap=6 must be less than the 6 tokens"),
        (("a", 8, 0.5), ArgumentTypeError, "overlap"),
        ((["a"],), ArgumentTypeError, "not list"),
    ],
)
def test_a_mistake_is_named(ours, arguments, error, message):
    with pytest.raises(error, match=message):
        ours("bert").chunks(*arguments)
