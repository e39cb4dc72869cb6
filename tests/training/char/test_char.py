"""A vocabulary of characters lists them by frequency."""

from tokenry import train


def test_characters_come_by_frequency():
    tokenizer = train(["abracadabra bar"], "char", 5)
    assert [*tokenizer.vocab] == ["<unk>", "a", "b", "r", " "]
    assert tokenizer.encode("bad car") == [2, 1, 0, 4, 0, 1, 3]
    assert tokenizer.decode(tokenizer.encode("a bar")) == "a bar"
