"""WordPiece, and vocabularies of words and of characters."""

import pytest
import tokenizers
from tokenizers import models, pre_tokenizers, trainers

from tokenry import train

HUGS = {"hug": 10, "pug": 5, "pun": 12, "bun": 4, "hugs": 5}


def reference_vocab(model, splitter, trainer, texts):
    tokenizer = tokenizers.Tokenizer(model)
    tokenizer.pre_tokenizer = splitter
    tokenizer.train_from_iterator(texts, trainer)
    return tokenizer.get_vocab()


def test_likelihood_follows_the_course():
    tokenizer = train(HUGS, "wordpiece", merges=3, score="likelihood", ties="first-seen")
    assert [*tokenizer.vocab][-3:] == ["##gs", "hu", "hugs"]
    assert [token.text for token in tokenizer.tokenize("bugs mug")] == ["b", "##u", "##gs", "[UNK]"]


def test_frequency_gives_the_references_tokens(english):
    """Its ties change from run to run, so a few tokens may differ."""
    trainer = trainers.WordPieceTrainer(vocab_size=2000, special_tokens=["[UNK]"])
    splitter = pre_tokenizers.BertPreTokenizer()
    expected = reference_vocab(models.WordPiece(), splitter, trainer, english)
    assert len(train(english, "wordpiece", 2000).vocab.keys() & expected.keys()) > 1950


@pytest.mark.filterwarnings("ignore:the vocabulary has")
def test_the_length_limit_leaves_out_the_prefix():
    vocab = train({"abcdefgh": 5}, "wordpiece", merges=20, max_token_length=4).vocab
    assert "##efgh" in vocab or "##bcde" in vocab
    assert max(len(token.removeprefix("##")) for token in vocab if token != "[UNK]") == 4


@pytest.mark.filterwarnings("ignore:the vocabulary has")
def test_text_that_looks_like_the_prefix_is_learned(travels):
    tokenizer = train({"###": 9, "##a": 7, "a##": 5}, "wordpiece", split="none", merges=20)
    assert tokenizer.unk_id not in tokenizer.encode("a###a")
    travels(tokenizer, ["###", "##a", "a###a"])


def test_a_long_phrase_without_spaces_is_not_unknown(travels):
    phrase = "เราทุกคนเกิดมาอย่างอิสระ" * 8
    tokenizer = train([phrase], "wordpiece", merges=10)
    assert tokenizer.decode(tokenizer.encode(phrase)) == phrase
    travels(tokenizer, [phrase])


def test_words_are_the_references(english):
    trainer = trainers.WordLevelTrainer(vocab_size=900, special_tokens=["<unk>"], min_frequency=2)
    expected = reference_vocab(models.WordLevel(), pre_tokenizers.Whitespace(), trainer, english)
    assert train(english, "word", 900, min_frequency=2).vocab == expected


def test_characters_come_by_frequency():
    tokenizer = train(["abracadabra bar"], "char", 5)
    assert [*tokenizer.vocab] == ["<unk>", "a", "b", "r", " "]
    assert tokenizer.encode("bad car") == [2, 1, 0, 4, 0, 1, 3]
    assert tokenizer.decode(tokenizer.encode("a bar")) == "a bar"
