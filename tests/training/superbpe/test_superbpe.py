"""SuperBPE merges within words first, and then across spaces."""

from tokenry import train


def test_superwords_follow_plain_merges_and_cross_spaces(english):
    plain = train(english[10:], vocab_size=4000)
    tokenizer = train(english[10:], "superbpe", 4000, transition=2500)
    words = [len(tokenizer.id_to_bytes(id).split()) for id in range(4000)]
    assert (max(words[:2500]), max(words[2500:])) == (1, 4)
    assert len(tokenizer.encode(" of the")) == 1
    assert sum(map(tokenizer.count, english[:10])) < sum(map(plain.count, english[:10]))
    assert [tokenizer.decode(tokenizer.encode(text)) for text in english[:10]] == english[:10]
