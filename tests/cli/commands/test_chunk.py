"""`chunk`."""

import json
from functools import partial
from itertools import pairwise
from pathlib import Path

import pytest
from tokenizers import Tokenizer

import tokenry
from tokenry.cli.commands.chunk import chunks_of_parts


def test_chunks_fit_and_say_where_they_are_from(run, real):
    Path("a.txt").write_text("Hello world.\n---\nOne two three. Four five six.\n")
    chunk = "chunk", "-t", real("bert"), "--max-tokens", 6, "--separator=---", "a.txt"
    found = list(map(json.loads, run(*chunk, "--json").stdout.splitlines()))
    assert [(each["file"], each["line"], each["text"].strip()) for each in found] == [
        ("a.txt", 1, "Hello world."),
        ("a.txt", 3, "One two three."),
        ("a.txt", 3, "Four five six."),
    ]
    theirs = Tokenizer.from_file(str(real("bert")))
    assert all(each["count"] == len(theirs.encode(each["text"])) for each in found)
    assert run(*chunk).stdout.startswith(
        "--- a.txt:1, characters 0 to 12, tokens: 5\nHello world.\n"
    )


@pytest.mark.parametrize("overlap", [0, 30])
def test_a_document_in_parts_is_covered_by_chunks_that_fit(real, corpus, overlap):
    text = "\n\n".join(corpus("english"))[:100_000]
    tokenizer = tokenry.load(real("gpt2"))
    divide = partial(tokenizer.chunks, max_tokens=100, overlap=overlap)
    chunks = list(
        chunks_of_parts((text[at : at + 7000] for at in range(0, len(text), 7000)), divide)
    )
    assert (chunks[0].start, chunks[-1].end) == (0, len(text))
    assert all(text[each.start : each.end] == each.text for each in chunks)
    assert all(tokenizer.count(each.text) == each.count <= 100 for each in chunks)
    for before, after in pairwise(chunks):
        assert before.start < after.start <= before.end < after.end
        assert tokenizer.count(text[after.start : before.end]) <= overlap
    assert overlap or chunks == divide(text)


def test_an_overlap_that_fills_the_budget_is_refused_by_its_options(refusal, real):
    message = refusal("chunk", "-t", real("bert"), "--max-tokens=8", "--overlap=6", "--text=a")
    assert "--overlap 6" in message
    assert "--max-tokens 8" in message
