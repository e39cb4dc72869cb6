"""`truncate` gives the longest start or end that fits, as trying every one would."""

from itertools import accumulate
from random import Random

import pytest
import regex

from tokenry import ArgumentError, ArgumentTypeError, EncodeError

PARTS = ["unbelievable", "The", "tokenization", "1234567", "தமிழ்", "天气很好", "👩‍👩‍👧", "é"]
PARTS += ["e\u0301", " ", " ", " ", " ", "   ", "\r\n", ".", "'s", "<|endoftext|>", "🇮🇳🇫🇷"]


def longest(tok, text, max_tokens, side):
    places = [0, *accumulate(map(len, regex.findall(r"\X", text)))]
    parts = [text[:at] if side == "right" else text[at:] for at in places]
    return max((part for part in parts if tok.count(part) <= max_tokens), key=len)


@pytest.mark.parametrize("name", ["gpt2", "roberta", "o200k-json", "bert", "t5", "mistral-json"])
@pytest.mark.parametrize("side", ["left", "right"])
def test_the_longest_part_that_fits_is_kept(ours, name, side):
    tok, random = ours(name), Random(0)
    for _ in range(150):
        text = "".join(random.choices(PARTS, k=random.randint(0, 40)))
        most = random.randint(tok.count(""), tok.count(text) + 1)
        assert tok.truncate(text, most, side) == longest(tok, text, most, side), (text, most)


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("words", [0, 20, 60])
def test_a_word_that_is_one_unknown_token_only_when_whole_is_kept(ours, side, words):
    bert, around = ours("bert"), " something" * words
    text = f"{around} {'xq' * 150} {around}"
    for most in words + 3, words + 4, bert.count(text):
        assert bert.truncate(text, most, side) == longest(bert, text, most, side)


def test_the_template_and_special_tokens_count_as_in_encode(ours):
    bert = ours("bert")
    assert bert.truncate("a b c d", 3) == "a "
    assert bert.truncate("a b c d", 3, add_special_tokens=False) == "a b c "
    assert bert.truncate("[SEP][SEP]a", 4, allow_special=iter(["[SEP]"])) == "[SEP][SEP]"


def test_only_what_is_kept_must_be_spelled(ours):
    text = "one two three \x04"
    assert ours("smollm").truncate(text, 2) == "one two"
    with pytest.raises(EncodeError, match="cannot spell"):
        ours("smollm").truncate(text, 2, "left")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [((b"a", 5), "must be a str"), (("a", 1), "from 2 to"), (("a", 5, "middle"), "side must be")],
)
def test_a_bad_argument_is_refused(ours, arguments, cause):
    with pytest.raises((ArgumentError, ArgumentTypeError), match=cause):
        ours("bert").truncate(*arguments)
