"""A vocabulary of words is that of the reference."""

from tokenizers import models, pre_tokenizers, trainers

from tokenry import train


def test_words_are_the_references(english, reference_vocab):
    trainer = trainers.WordLevelTrainer(vocab_size=900, special_tokens=["<unk>"], min_frequency=2)
    expected = reference_vocab(models.WordLevel(), pre_tokenizers.Whitespace(), trainer, english)
    assert train(english, "word", 900, min_frequency=2).vocab == expected


def test_words_of_equal_count_are_in_the_order_of_their_code_points():
    words = ["abcdefgh", "abcdefghz", "abcdefgha", "ab", "ab\0", "ab\0\0a", "é", "z", "abcdefgé"]
    assert list(train(dict.fromkeys(words, 1), "word", split="none").vocab)[1:] == sorted(words)
