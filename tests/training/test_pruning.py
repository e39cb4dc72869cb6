"""Pruning a BPE tokenizer."""

import pytest
import tokenizers

import tokenry
from tokenry.corpus import Reading


@pytest.fixture(scope="module")
def roberta(real):
    return tokenry.load(real("roberta"))


def test_with_no_source_the_last_merges_go():
    tok = tokenry.train({"hug": 10, "pug": 5, "pun": 12, "bun": 4, "hugs": 5}, merges=3)
    assert tokenry.prune(tok, 258)[0].merges == [("u", "g"), ("u", "n")]
    assert tokenry.prune(tok, 258, ["hug hug pun"])[0].merges == [("u", "g"), ("h", "ug")]


def test_a_source_is_read_with_the_usual_keywords(tmp_path):
    tok = tokenry.train({"hug": 10, "pug": 5, "pun": 12, "bun": 4, "hugs": 5}, merges=3)
    (table := tmp_path / "a.csv").write_text("text,body\npun,hug\n")
    assert tokenry.prune(tok, 258, table, field="body")[0].merges == [("u", "g"), ("h", "ug")]
    with pytest.raises(tokenry.ArgumentError, match="reading or field, not both"):
        tokenry.prune(tok, 258, table, Reading(), field="body")


@pytest.mark.parametrize("name", ["roberta", "mistral", "cl100k"])
def test_text_whose_tokens_stay_keeps_them(real, corpus, tmp_path, name):
    tok, texts = tokenry.load(real(name)), corpus("english")[:3]
    small, new_ids = tokenry.prune(tok, 8000, texts)
    assert small.vocab_size == len(new_ids) == 8000
    assert all(tok.id_to_token(old) == small.id_to_token(new) for old, new in new_ids.items())
    assert small.special_tokens.keys() == tok.special_tokens.keys()
    for text in texts:
        assert small.encode(text) == [new_ids[id] for id in tok.encode(text)]
    reference = tokenizers.Tokenizer.from_file(str(small.save(tmp_path / "small.json")))
    for text in corpus("multilingual")[:10]:
        assert small.encode(text) == reference.encode(text).ids
        assert small.decode(small.encode(text)) == tok.decode(tok.encode(text))


def test_a_source_in_a_file_guides_it(roberta, corpus, tmp_path):
    text = "".join(corpus("code"))
    (tmp_path / "code.txt").write_bytes(text.encode() * 5)
    guided, blind = (tokenry.prune(roberta, 3000, s)[0] for s in (tmp_path / "code.txt", None))
    assert guided.count(text) < blind.count(text)


def test_what_cannot_be_pruned_is_refused(real, roberta):
    for size, problem in (100, "at least 261"), (10**6, "up to"), (0.5, "whole number"):
        with pytest.raises(tokenry.ArgumentError, match=problem):
            tokenry.prune(roberta, size)
    with pytest.raises(tokenry.ArgumentError, match="needs a BPE"):
        tokenry.prune(tokenry.load(real("bert")), 1000)
