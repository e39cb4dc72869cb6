"""Where text is cut into snippets, and places that look safe but where a cut changes the ids."""

import pytest
import tokenizers
from tokenizers import normalizers, pre_tokenizers

from tests.engine.random_specs import BYTE_LEVEL, spell
from tests.fixtures.ranks import OPTIONS
from tokenry import Tokenizer
from tokenry.engine.engine import Engine
from tokenry.formats import load_spec, tokenizer_json

SPLIT = pre_tokenizers.Split(tokenizers.Regex(OPTIONS["o200k"]["pattern"]), "isolated")


def assert_same_ids(text, merged=(), unmerged=(), split=(SPLIT,), normalize=(), added=()):
    """Merges make the tokens of `merged`, a byte at a time."""
    tokens, merges = sorted(BYTE_LEVEL.alphabet()), []
    for word in (spell(word, True) for word in merged):
        merges += [(word[:size], word[size]) for size in range(1, len(word))]
    tokens += dict.fromkeys([a + b for a, b in merges] + [spell(word, True) for word in unmerged])
    vocabulary = {token: id for id, token in enumerate(tokens)}
    reference = tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary, merges, ignore_merges=True))
    reference.pre_tokenizer = pre_tokenizers.Sequence([*split, BYTE_LEVEL])
    reference.normalizer = normalizers.Sequence(list(normalize))
    reference.add_tokens(list(added))
    tok = Tokenizer(tokenizer_json.read(reference.to_str().encode()))
    assert tok.encode(text) == reference.encode(text).ids


@pytest.mark.parametrize("before", ["", "a", "A", "，", "é", "ก", "aก", "a\u0301", "a\U00020000"])
@pytest.mark.parametrize("length", [1, 3000])
def test_what_comes_before_a_run_decides_whether_a_capital_ends_it(before, length):
    assert_same_ids(before + "中" * length + "文Ab", ["文A"])


@pytest.mark.parametrize("text", ["文的", "中文的", "文的中", "，文中", "，文"])
def test_a_token_that_no_merges_make_must_be_a_whole_piece(text):
    assert_same_ids(text, unmerged=["文的", "，文"])


def test_an_added_token_strips_a_whole_run_of_ideographic_spaces():
    token = tokenizers.AddedToken("<m>", lstrip=True, rstrip=True)
    assert_same_ids("a\u3000\u3000<m>\u3000\u3000a", split=(), added=[token])


def test_an_indentation_stays_whole_before_a_token_that_is_composed():
    text = "0123456789ab   e\u0301cole"
    assert_same_ids(text, ["   "], normalize=[normalizers.NFC()], added=["école"])


@pytest.mark.parametrize("text", ['0123456789abc("e\u0301', "0123456789abc  e\u0301"])
@pytest.mark.parametrize("image", '" ')
def test_a_letter_may_be_composed_and_then_replaced(text, image):
    steps = [normalizers.NFC(), normalizers.Replace("é", image)]
    assert_same_ids(text, ['(""', "   "], normalize=steps)


@pytest.mark.parametrize(
    ("name", "snippets"),
    [
        ("gpt2", "It|'s| 42| km|,| said| the| guide|."),
        ("o200k", "It's| 42| km|,| said| the| guide|."),
        ("o200k", 'def| f|(x|):\n   | return| g|("|name|",| 123|456|789|012|)\n' + " " * 9),
        ("o200k", "我们|喜欢|音乐"),
        ("deepseek", "我们|喜欢|音乐"),
        ("bert", "It|'|s| 42| km|,| said| the| guide|.| 我|们"),
    ],
)
def test_real_tokenizers_cut_text_into_words(real, name, snippets):
    """Ids would stay right with no cuts at all, so only this shows that the fast path is on."""
    engine = Engine(load_spec(real(name), **OPTIONS.get(name, {})))
    assert "|".join(engine.snippets(snippets.replace("|", ""))) == snippets
