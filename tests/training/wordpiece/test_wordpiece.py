"""WordPiece learns by frequency or by likelihood."""

import pytest
from tokenizers import models, pre_tokenizers, trainers

from tokenry import train

HUGS = {"hug": 10, "pug": 5, "pun": 12, "bun": 4, "hugs": 5}


def test_likelihood_follows_the_course():
    tokenizer = train(HUGS, "wordpiece", merges=3, score="likelihood", ties="first-seen")
    assert [*tokenizer.vocab][-3:] == ["##gs", "hu", "hugs"]
    assert [token.text for token in tokenizer.tokenize("bugs mug")] == ["b", "##u", "##gs", "[UNK]"]


def test_frequency_gives_the_references_tokens(english, reference_vocab):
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
