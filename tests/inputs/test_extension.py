"""`with_tokens` adds tokens as `tokenizers` does, and leaves the first tokenizer alone."""

import random

import pytest

import tokenry
from tokenry import ArgumentError, ArgumentTypeError

tokenizers = pytest.importorskip("tokenizers")

NEW = ["<new>", "abc", "Hello", "b c", "the"]
FLAGS = ["special", "normalized", "single_word", "lstrip", "rstrip"]


@pytest.mark.parametrize("name", ["gpt2", "bert", "t5"])
def test_added_tokens_equal_the_references(name, ours, real, tmp_path):
    rng, theirs = random.Random(name), tokenizers.Tokenizer.from_file(str(real(name)))
    flagged = [
        tokenizers.AddedToken(text, **{flag: rng.random() < 0.5 for flag in FLAGS})
        for text in NEW[:3]
    ]
    theirs.add_tokens(tokens := [*flagged, *NEW[3:], NEW[3]])
    tok = ours(name).with_tokens(tokens)
    assert tok.vocab == theirs.get_vocab()
    assert "<new>" not in ours(name).vocab
    saved = tokenry.load(tok.save(tmp_path / "tokenizer.json"))
    for _ in range(200):
        text = "".join(rng.choices([*NEW, " ", " ", "x", "ABC"], k=8))
        want = theirs.encode(text).ids
        assert (
            tok.encode(text, allow_special=True) == saved.encode(text, allow_special=True) == want
        )


def test_a_special_token_stays_out_of_plain_text(ours):
    tok = ours("gpt2").with_tokens(["<pad>"], special=True).with_tokens(["<pad>", "<|endoftext|>"])
    assert tok.special_tokens == {"<|endoftext|>": 50256, "<pad>": 50257}
    assert tok.encode("<pad>") == ours("gpt2").encode("<pad>")
    assert tok.encode("<pad>", allow_special=True) == [50257]


def test_a_letter_that_spells_a_byte_gets_an_id_of_its_own(ours):
    tok = ours("gpt2").with_tokens([{"content": "é"}])
    assert tok.encode("é") == [50257]
    assert tok.decode(tok.encode("café 集")) == "café 集"


@pytest.mark.parametrize(
    ("tokens", "error", "message"),
    [
        ("abc", ArgumentTypeError, "must be a list"),
        (["a", 5], ArgumentTypeError, r"tokens\[1\]"),
        ([""], ArgumentError, "empty"),
        ([{"content": "a", "strip": True}], ArgumentError, "lstrip"),
    ],
)
def test_a_mistake_is_named(ours, tokens, error, message):
    with pytest.raises(error, match=message):
        ours("gpt2").with_tokens(tokens)
