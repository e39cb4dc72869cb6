"""A vocabulary of words is that of the reference."""

from tokenizers import models, pre_tokenizers, trainers

from tokenry import train


def test_words_are_the_references(english, reference_vocab):
    trainer = trainers.WordLevelTrainer(vocab_size=900, special_tokens=["<unk>"], min_frequency=2)
    expected = reference_vocab(models.WordLevel(), pre_tokenizers.Whitespace(), trainer, english)
    assert train(english, "word", 900, min_frequency=2).vocab == expected
