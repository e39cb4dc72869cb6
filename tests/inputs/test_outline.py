"""Chunks of Markdown keep sections and blocks whole, and know their headings."""

import copy
import pickle
import random
from itertools import pairwise

import pytest

from tests.fixtures.markdown import MANUAL, document, reference_blocks, soup
from tests.inputs.test_chunks import assert_covers
from tokenry import ArgumentError, Chunk
from tokenry.parts import in_parts


def chunks_of(tok, text, *sizes):
    return tok.chunks(text, *sizes, format="markdown", add_special_tokens=False)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "parts",
    [
        ["one two three\n\n", "# four\n\nfive six\n\nseven eight nine ten one two"],
        ["# a\n\nb\n\n", "# c\n\nd\n\n## e\n\nf g h i"],
        ["# a\n\nOne two three four. ", "Five six seven eight nine ten."],
        ["# a b c d e f g h i j\n\n", "tokenization"],
        ["one two three\n\n", "```\na\n\nb c d\n```"],
        ["# one two\n\n", "```\na\n\nb c d\n```"],
        ["one two three four\n", "- a b\n- c d\n\n- e f"],
        ["- a b\n  - c\n", "- d\n  - e f\n  - g h"],
        ["- a\n  - b c d\n  - e f g\n", "  - h i j"],
        ["```\nif a:\n  b\n", "if c:\n  d\n  e f\n```"],
        ["| a |\n| - |\n| b |\n", "| C. D |\n| e |"],
    ],
)
def test_a_chunk_ends_at_the_best_break(ours, parts, newline):
    parts = [part.replace("\n", newline) for part in parts]
    assert [chunk.text for chunk in chunks_of(ours("bert"), "".join(parts), 12)] == parts


def test_a_chunk_has_the_headings_above_it(ours):
    text = "one two three four five six seven\n\n"
    sections = [
        ("---\na: b\n---\n", ()),
        ("# A #\n\n## C#\n", ("A", "C#")),
        ("", ("A", "C#")),
        ("#### `D`\n", ("A", "C#", "`D`")),
        ("E\nF\n---\n", ("A", "E F")),
        ("> # G\n\n", ("A", "E F")),
        ("H\n=\n", ("H",)),
    ]
    chunks = chunks_of(ours("bert"), "".join(head + text for head, _ in sections), 16)
    assert [(each.text, each.headings) for each in chunks if "two" in each.text] == [
        (head + text, headings) for head, headings in sections
    ]


def test_a_chunk_with_headings_is_still_a_tuple_of_four(ours):
    [chunk] = chunks_of(ours("bert"), "\ufeff# a", 9)
    plain = Chunk("\ufeff# a", 0, 4, 2)
    assert (chunk.headings, plain.headings) == (("a",), ())
    assert chunk == plain == ("\ufeff# a", 0, 4, 2) and hash(chunk) == hash(plain)
    assert repr(chunk) == r"Chunk(text='\ufeff# a', start=0, end=4, count=2)"
    assert list(chunk._asdict()) == ["text", "start", "end", "count"]
    for same in pickle.loads(pickle.dumps(chunk)), copy.copy(chunk), chunk._replace(start=0):
        assert (same, same.headings) == (chunk, ("a",))
    with pytest.raises(AttributeError):
        chunk.headings = ()


def test_an_overlap_stays_in_its_section_and_divides_no_block(ours):
    text = "# a\n\none two three four\n\nfive six seven eight nine ten\n\n# b\n\nx y\n\n"
    fence = "```\na b c\n```\n\n"
    assert [chunk.text for chunk in chunks_of(ours("bert"), text + fence + "c d", 10, 2)] == [
        "# a\n\none two three four\n\n",
        "three four\n\nfive six seven eight nine ten\n\n",
        "# b\n\nx y\n\n",
        fence,
        "c d",
    ]


@pytest.mark.parametrize("name", ["bert", "gpt2"])
@pytest.mark.parametrize("format", ["markdown", "code"])
def test_any_text_is_covered_by_chunks_that_fit(ours, name, format):
    tok, rng = ours(name), random.Random(name)
    for text in [soup(rng) for _ in range(300)] + [document(rng) for _ in range(30)]:
        size, overlap = rng.choice([10, 20, 64]), rng.choice([0, 0, 3, 7])
        chunks = tok.chunks(text, size, overlap, format=format)
        assert_covers(chunks, text)
        assert all(chunk.count == tok.count(chunk.text) <= size for chunk in chunks)
        for left, right in pairwise(chunks):
            assert tok.count(text[right.start : left.end], add_special_tokens=False) <= overlap


@pytest.mark.parametrize("overlap", [0, 20])
def test_a_block_of_the_reference_is_cut_only_if_it_cannot_fit(ours, overlap):
    tok, rng, size = ours("gpt2"), random.Random(0), 100
    for text in [path.read_text("utf-8") for path in MANUAL] + [document(rng) for _ in range(50)]:
        ends = [chunk.end for chunk in chunks_of(tok, text, size, overlap)]
        kept = 0  # where the text starts that has to stay with a block
        for kind, start, end in reference_blocks(text):
            if any(start < cut < end for cut in ends):
                assert tok.count(text[kept if kind in ("text", "html") else start : end]) > size - 3
            if kept < start and any(
                kept < cut <= start and text[kept:cut].strip("> \n") for cut in ends
            ):
                assert tok.count(text[kept:end]) > size - 3
            kept = kept if kind == "heading" else end


@pytest.mark.parametrize("format", ["text", "markdown", "code"])
@pytest.mark.parametrize("overlap", [0, 20])
def test_a_text_in_parts_has_the_same_chunks(ours, format, overlap):
    tok, text = ours("gpt2"), "".join(path.read_text("utf-8") for path in MANUAL[:5])
    text += "```\n" + "# not a heading\n" * 2000
    parts = in_parts(text, 777)
    found = tok._chunker(100, overlap, format, True, False, "error").chunks_of_parts(parts)
    expected = tok.chunks(text, 100, overlap, format=format)
    assert [(*each, each.headings) for each in found] == [(*c, c.headings) for c in expected]


@pytest.mark.parametrize("format", ["markdown", "code"])
@pytest.mark.parametrize("unit", ["a", " ", "\n", "# a\n", "# ", "> ", "- ", "`", "|\n", " a\n"])
def test_a_long_run_is_chunked(ours, unit, format):
    text = unit * (50_000 // len(unit))
    chunks = ours("gpt2").chunks(text, 256, 32, format=format)
    assert_covers(chunks, text)
    assert len(chunks) <= 1.3 * ours("gpt2").count(text) / (256 - 32) + 1


def test_an_unknown_format_is_refused(ours):
    with pytest.raises(ArgumentError, match="one of 'text', 'markdown', 'code'; not 'md'"):
        ours("bert").chunks("a", format="md")
