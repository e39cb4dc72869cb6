"""Cuts inside a run of unspaced letters, where they would change the ids."""

import pytest
import tokenizers

from benchmarks.ranks import OPTIONS
from tests.engine.random_specs import BYTE_LEVEL, spell
from tokenry import Tokenizer
from tokenry.formats import tokenizer_json


def both(merged, unmerged=()):
    """With o200k's pattern. Merges make the tokens of `merged`, a byte at a time."""
    tokens, merges = sorted(BYTE_LEVEL.alphabet()), []
    for word in (spell(word, True) for word in merged):
        merges += [(word[:size], word[size]) for size in range(1, len(word))]
    tokens += dict.fromkeys([a + b for a, b in merges] + [spell(word, True) for word in unmerged])
    vocabulary = {token: id for id, token in enumerate(tokens)}
    reference = tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary, merges, ignore_merges=True))
    split = tokenizers.pre_tokenizers.Split(
        tokenizers.Regex(OPTIONS["o200k"]["pattern"]), "isolated"
    )
    reference.pre_tokenizer = tokenizers.pre_tokenizers.Sequence([split, BYTE_LEVEL])
    return Tokenizer(tokenizer_json.read(reference.to_str().encode())), reference


@pytest.mark.parametrize("before", ["", "a", "A", "，", "é", "ก", "aก", "a\u0301", "a\U00020000"])
@pytest.mark.parametrize("length", [1, 3000])
def test_what_comes_before_a_run_decides_whether_a_capital_ends_it(before, length):
    tok, reference = both(["文A"])
    text = before + "中" * length + "文Ab"
    assert tok.encode(text) == reference.encode(text).ids


@pytest.mark.parametrize("text", ["文的", "中文的", "文的中", "，文中", "，文"])
def test_a_token_that_no_merges_make_must_be_a_whole_piece(text):
    tok, reference = both([], ["文的", "，文"])
    assert tok.encode(text) == reference.encode(text).ids
