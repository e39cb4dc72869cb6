"""The tiktoken adapter gives tiktoken's results and errors."""

import copy
import pickle
import subprocess
import sys
from random import Random

import numpy as np
import pytest
import tiktoken
import tiktoken.load

from tokenry import TokenryError
from tokenry.adapters import tiktoken as adapter

SPECIAL = ["<|endoftext|>", "<|endofprompt|>", "<|reserved_200018|>", "<|fim_prefix|>", "<|end|>"]
SURROGATES = ["\ud83d\ude0a", "\ud83d", "\ude0a"]
BYTES = {bytes([byte]): byte for byte in range(256)}
SMALL = {
    "pat_str": r"\w+| ",
    "mergeable_ranks": BYTES | {b"bc": 256, b"ab": 257, b"abc": 260},
    "special_tokens": {"<a>": 300, "<b>": 300, "[c]": 256},
}


@pytest.fixture(scope="module", autouse=True)
def cached(tiktoken_cache):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TIKTOKEN_CACHE_DIR", str(tiktoken_cache))
        yield


@pytest.fixture(scope="module", params=["cl100k_base", "o200k_harmony"])
def pair(request, cached):
    return adapter.get_encoding(request.param), tiktoken.get_encoding(request.param)


def random_options(random):
    some = set(random.sample([*SPECIAL, "Hello"], random.randint(0, 3)))
    options = {
        "allowed_special": random.choice(["all", some, frozenset(SPECIAL[:2])]),
        "disallowed_special": random.choice(["all", (), None, SPECIAL[1:3], {"the"}]),
    }
    return {name: value for name, value in options.items() if random.random() < 0.7}


def test_encoding_matches_over_random_arguments(pair, random_text, agree):
    ours, theirs = pair
    random = Random(0)
    for _ in range(600):
        text, options = random_text(random, SPECIAL + SURROGATES), random_options(random)
        agree("encode", text, **options)
        assert ours.encode_ordinary(text) == theirs.encode_ordinary(text)
    assert agree.fewest_successes >= 300


def test_batches_and_arrays_match(pair, random_text, agree):
    ours, theirs = pair
    random = Random(1)
    for _ in range(40):
        texts = [random_text(random, SPECIAL, most) for most in (2, 12, 600)]
        options = random_options(random) | {"disallowed_special": random.choice([(), "all"])}
        agree("encode_batch", texts, **options)
        rows = theirs.encode_ordinary_batch(texts)
        assert ours.encode_ordinary_batch(texts, num_threads=2) == rows
        assert ours.decode_batch(rows) == texts
        assert ours.decode_bytes_batch(rows) == theirs.decode_bytes_batch(rows)
        for text in texts:
            array = ours.encode_to_numpy(text, allowed_special="all")
            assert array.dtype == np.uint32
            assert array.tolist() == theirs.encode(text, allowed_special="all")
    assert agree.fewest_successes >= 15


def test_decoding_matches_over_random_ids(pair, random_text, agree):
    random, theirs = Random(2), pair[1]
    odd = [-1, 1 << 32, 100256, theirs.eot_token, theirs.n_vocab, 1.5, *range(120, 130)]
    for _ in range(500):
        ids = theirs.encode_ordinary(random_text(random))
        ids += random.sample(odd, random.randint(0, 1))
        for name in "decode", "decode_bytes", "decode_tokens_bytes", "decode_with_offsets":
            agree(name, ids)
        agree("decode", ids, random.choice(["strict", "ignore"]))
    assert agree.fewest_successes >= 200


def test_unstable_endings_match(pair):
    ours, theirs = pair
    texts = [
        "",
        "hello fanta",
        "a\n \n",
        "x \u00a0\u00a0",
        "人人",
        "1234",
        "a<|endoftext|>",
        "it🧌",
    ]
    for text in texts:
        stable, completions = theirs.encode_with_unstable(text, allowed_special="all")
        expected = stable, sorted(map(list, completions))
        assert ours.encode_with_unstable(text, allowed_special="all") == expected


def test_the_vocabulary_matches(pair, agree):
    ours, theirs = pair
    names = "name n_vocab max_token_value eot_token special_tokens_set"
    for name in [*names.split(), "_pat_str", "_special_tokens", "_mergeable_ranks"]:
        assert getattr(ours, name) == getattr(theirs, name)
    assert repr(ours) == repr(theirs)
    assert ours.token_byte_values() == theirs.token_byte_values()
    for id in 0, theirs.eot_token:
        assert ours.is_special_token(id) == theirs.is_special_token(id)
    for token in "hello", b" the", b"\xff", b"\xff\xff\xfe", "no such token", "", 5, *SPECIAL:
        agree("encode_single_token", token)
    assert agree.fewest_successes >= 5


def test_every_public_name_of_an_encoding_is_there():
    assert {name for name in dir(tiktoken.Encoding) if name[0] != "_"} <= {*dir(adapter.Encoding)}


@pytest.mark.parametrize("text", [b"bytes", None, ["a"], 3])
def test_only_a_str_is_a_text(pair, text):
    for encoding in pair:
        with pytest.raises(TypeError):
            encoding.encode(text)


def test_a_disallowed_token_is_named_at_the_end_of_a_long_text(pair):
    with pytest.raises(TokenryError, match=r"disallowed special token '<\|endoftext\|>'"):
        pair[0].encode("a < b <| " * 10_000 + "<|endoftext|>")


def test_a_custom_encoding_matches_and_pickles():
    ours, theirs = (library.Encoding("small", **SMALL) for library in (adapter, tiktoken))
    text = "abc abcbc,ab<a><b>[c] é"
    for encoding in ours, pickle.loads(pickle.dumps(ours)), copy.deepcopy(ours):
        assert encoding.encode(text, allowed_special="all") == theirs.encode(
            text, allowed_special="all"
        )
        assert (encoding.n_vocab, encoding.decode([256])) == (theirs.n_vocab, theirs.decode([256]))


@pytest.mark.parametrize(
    "change",
    [
        {"explicit_n_vocab": 5},
        {"pat_str": "("},
        {"mergeable_ranks": {}},
        {"mergeable_ranks": {"a": 0}},
    ],
)
def test_a_bad_custom_encoding_gets_the_same_error(change, comparison):
    agree = comparison(adapter, tiktoken)
    agree("Encoding", "good", **SMALL)
    agree("Encoding", "bad", **SMALL | change)
    assert agree.fewest_successes == 1


def test_a_named_encoding_is_loaded_once_and_pickled_by_name(pair):
    ours = pair[0]
    assert adapter.get_encoding(ours.name) is ours
    assert pickle.loads(pickle.dumps(ours)) is ours


def test_names_of_models_and_encodings_match(comparison):
    agree = comparison(adapter, tiktoken)
    assert adapter.list_encoding_names() == tiktoken.list_encoding_names()
    assert adapter.model.MODEL_TO_ENCODING == tiktoken.model.MODEL_TO_ENCODING
    for name in "llama", *(prefix + "x" for prefix in tiktoken.model.MODEL_PREFIX_TO_ENCODING):
        agree("encoding_name_for_model", name)
    assert agree.fewest_successes == len(tiktoken.model.MODEL_PREFIX_TO_ENCODING)
    assert adapter.encoding_for_model("gpt-4").name == "cl100k_base"
    agree("get_encoding", "gpt-4")  # a model's name, which both refuse


def test_a_rank_file_loads_unless_its_hash_is_wrong(real, monkeypatch):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", "")
    path = str(real("cl100k"))
    assert adapter.load.load_tiktoken_bpe(path) == tiktoken.load.load_tiktoken_bpe(path)
    with pytest.raises(ValueError, match="SHA-256"):
        adapter.load.load_tiktoken_bpe(path, expected_hash="0" * 64)


def test_importing_the_adapters_needs_none_of_their_libraries():
    code = """import sys
sys.modules.update(tiktoken=None, sentencepiece=None, tokenizers=None, transformers=None)
from tokenry.adapters import sentencepiece, tiktoken
print(tiktoken.get_encoding("cl100k_base").encode("hello world"))"""
    output = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert output.strip() == str(tiktoken.get_encoding("cl100k_base").encode("hello world"))


def test_only_a_named_encoding_is_kept_in_the_cache_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("TOKENRY_CACHE", str(tmp_path))
    adapter.Encoding("small", **SMALL).encode("abc")
    assert not list(tmp_path.glob("compiled/*"))
    names, text = ["o200k_base", "o200k_harmony"], "Anyhow <|end|>"  # which share their file
    monkeypatch.setattr(adapter.core, "_loaded", {})
    assert all(map(adapter.get_encoding, names))
    monkeypatch.setattr(adapter.core, "_loaded", {})
    monkeypatch.delattr(adapter.core, "spec_of_encoding")
    for name in names:
        ours, theirs = adapter.get_encoding(name), tiktoken.get_encoding(name)
        ids = theirs.encode(text, allowed_special="all")
        assert ours.encode(text, allowed_special="all") == ids and ours.decode(ids) == text
        assert ours.n_vocab == theirs.n_vocab
        assert ours._mergeable_ranks == theirs._mergeable_ranks
