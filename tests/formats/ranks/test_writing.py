"""A saved rank file gives the same ids in tiktoken, or is refused."""

import hashlib
import json

import pytest
import tiktoken
from msgspec.structs import replace
from tiktoken.load import load_tiktoken_bpe

import tokenry
from tokenry.spec.merges import pack_pairs


@pytest.fixture(scope="module")
def documents(corpus):
    return [text for name in ("english", "code", "indic", "chinese") for text in corpus(name)[:8]]


@pytest.fixture
def in_tiktoken(tmp_path, monkeypatch):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", "")

    def in_tiktoken(tok):
        path = tok.save(tmp_path / "mine.tiktoken")
        arguments = json.loads((tmp_path / "mine.tiktoken.json").read_bytes())
        return tiktoken.Encoding("mine", mergeable_ranks=load_tiktoken_bpe(str(path)), **arguments)

    return in_tiktoken


@pytest.mark.parametrize("split", [None, "gpt2", "cl100k", "o200k", "none", r"\p{L}+"])
def test_a_trained_tokenizer_travels(documents, udhr, in_tiktoken, tmp_path, split):
    tok = tokenry.train(documents, vocab_size=2000, split=split, special_tokens=["<|end|>"])
    theirs, loaded = in_tiktoken(tok), tokenry.load(tmp_path / "mine.tiktoken")
    for text in [*documents, *(text[:200] for text in udhr), "a<|end|> b  \n\n 12345  "]:
        assert theirs.encode_ordinary(text) == tok.encode(text) == loaded.encode(text)
    assert theirs.encode("a<|end|>", allowed_special="all") == tok.encode("a<|end|>", True, True)
    assert loaded.special_tokens == tok.special_tokens


def test_gpt2_becomes_the_published_r50k_file(real, tmp_path):
    path = tokenry.load(real("gpt2")).save(tmp_path / "gpt2.TIKTOKEN")
    assert hashlib.sha256(path.read_bytes()).hexdigest().startswith("306cd27f03c1a714eca7108e03d6")


def test_a_rank_file_is_written_back_as_it_was(real, tmp_path):
    path = tokenry.load(real("cl100k")).save(tmp_path / "again.tiktoken")
    assert path.read_bytes() == real("cl100k").read_bytes()


@pytest.mark.parametrize(
    ("tokens", "merges", "reason"),
    [
        (["bc", "ab", "abc"], ["b c", "a b", "ab c"], "no merge forms"),
        (["ab", "bc"], ["b c", "a b"], "order of ids"),
    ],
)
def test_merges_that_ranks_cannot_express_are_refused(tmp_path, tokens, merges, reason):
    spec = tokenry.train(["a"], merges=0).spec
    ids = {token: id for id, token in enumerate([*spec.model.tokens, *tokens])}
    model = replace(spec.model, tokens=tuple(ids), merges=pack_pairs(ids, merges))
    with pytest.raises(tokenry.ConversionError, match=reason):
        tokenry.Tokenizer(replace(spec, model=model)).save(tmp_path / "x.tiktoken")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"normalize": "nfc"}, "normalize"),
        ({"byte_level": False}, "only byte-level"),
        ({"split": "bert"}, "one pattern"),
        ({"split": r"\p{N}{1,3}+|."}, "mean something else"),
    ],
)
def test_a_pipeline_that_tiktoken_lacks_is_refused(tmp_path, options, reason):
    with pytest.raises(tokenry.ConversionError, match=reason):
        tokenry.train(["aa"], merges=0, **options).save(tmp_path / "x.tiktoken")


def test_ordinary_added_tokens_are_refused_and_a_template_is_warned_of(tmp_path):
    tok = tokenry.train(["aa"], merges=1, template="<s> $A")
    with pytest.raises(tokenry.ConversionError, match="added token 'word'"):
        tok.with_tokens(["word"]).save(tmp_path / "x.tiktoken")
    with pytest.warns(UserWarning, match="template"):
        tok.save(tmp_path / "x.tiktoken")
