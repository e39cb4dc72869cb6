"""BPE dropout."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
import tokenizers

import tokenry

TINY = 1e-300  # takes the path of dropout, and drops nothing


@pytest.fixture(scope="module")
def gpt2(real):
    return tokenry.load(real("gpt2"))


@pytest.mark.parametrize("name", ["gpt2", "roberta", "mistral"])
def test_dropping_nothing_is_encoding(real, corpus, name):
    tok = tokenry.load(real(name))
    for text in [
        *corpus("multilingual")[:20],
        *corpus("code")[:20],
        "",
        " ",
        "a\ud800",
        "a" * 9999,
    ]:
        assert tok.sample(text, dropout=TINY) == tok.sample(text, dropout=0) == tok.encode(text)


def test_dropping_everything_is_what_the_reference_gives(real, gpt2):
    file = json.loads(real("gpt2").read_text(encoding="utf-8"))
    file["model"]["dropout"] = 1.0
    text = "Héllo there, 世界"
    reference = tokenizers.Tokenizer.from_str(json.dumps(file))
    assert gpt2.sample(text, dropout=1) == reference.encode(text).ids


def test_each_step_gives_every_merge_a_new_chance():
    tok = tokenry.train({"ab": 3, "cd": 2}, merges=2)
    counts = Counter(tuple(tok.sample("abcd", dropout=0.5, seed=seed)) for seed in range(8000))
    shares = {" ".join(map(tok.id_to_token, ids)): count / 8000 for ids, count in counts.items()}
    # By the paper's Algorithm 1: `cd` alone needs `ab` to be dropped twice.
    expected = {"ab cd": 3 / 8, "ab c d": 1 / 4, "a b cd": 1 / 8, "a b c d": 1 / 4}
    assert shares == pytest.approx(expected, abs=0.02)


def test_a_seed_gives_the_same_ids_on_any_thread(gpt2, corpus):
    text = corpus("english")[0]
    with ThreadPoolExecutor(4) as pool:
        rows = list(pool.map(lambda seed: gpt2.sample(text, seed=seed % 4), range(32)))
    assert rows == rows[:4] * 8
    assert len(set(map(tuple, rows))) == 4
    assert {gpt2.decode(row) for row in rows} == {text}
    assert gpt2.sample(text) != gpt2.sample(text)


def test_any_bytes_come_back(gpt2):
    data = bytes(range(256)) + "é".encode()
    assert gpt2.decode_bytes(gpt2.sample(data, dropout=0.3, seed=0)) == data


def test_text_becomes_a_control_token_only_when_allowed(gpt2):
    tok = gpt2.with_tokens(["the"], special=True)  # which merges can form
    text, control = "the<|endoftext|>", set(tok.special_tokens.values())
    assert not any(control & {*tok.sample(text, seed=seed)} for seed in range(50))
    assert {*tok.sample(text, allow_special=True, dropout=1)} == control


def test_a_byte_with_no_token_is_an_error(real):
    tok = tokenry.load(real("smollm"))
    with pytest.raises(tokenry.EncodeError, match=r"U\+0004"):
        tok.sample("a\x04b")
    assert tok.sample("a\x04b", on_unknown="skip") == [81, 82]


@pytest.mark.parametrize(
    "options",
    [{"dropout": 1.5}, {"dropout": float("nan")}, {"dropout": "x"}, {"seed": 0.5}, {"alpha": 1}],
)
def test_a_bad_option_is_named(gpt2, options):
    with pytest.raises(tokenry.ArgumentError, match=next(iter(options))):
        gpt2.sample("a", **options)


def test_what_cannot_be_sampled_is_refused(real, gpt2):
    with pytest.raises(tokenry.ArgumentError, match="BPE or Unigram"):
        tokenry.load(real("bert")).sample("a")
    with pytest.raises(tokenry.ArgumentError, match="needs Unigram"):
        gpt2.nbest("a", 2)
    with pytest.raises(tokenry.ArgumentTypeError):
        gpt2.sample(["a"])
