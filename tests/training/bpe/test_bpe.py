"""BPE learns the textbooks' merges, and those of `tokenizers`."""

import json
import random
from collections import Counter
from itertools import pairwise
from string import ascii_lowercase

import pytest
import regex
import tokenizers
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import pre_tokenizers

from tokenry import ArgumentError, EncodeError, train
from tokenry.training import Progress

TEXTBOOK = {"byte_level": False, "ties": "first-seen"}
HUGS = {"hug": 10, "pug": 5, "pun": 12, "bun": 4, "hugs": 5}
COURSE = [
    "This is the Hugging Face Course.",
    "This chapter is about tokenization.",
    "This section shows several tokenizer algorithms.",
    "Hopefully, you will be able to understand how they are trained and generate tokens.",
]


class Log(Progress, list):
    def merged(self, left, right, count):
        self.append((left + right, count))


def learned(source, *arguments, **options):
    train(source, *arguments, progress=(log := Log()), **options)
    return log


def names(log):
    return " ".join(token for token, _ in log)


def reference_model(texts, splitter, **options):
    tokenizer = tokenizers.Tokenizer(tokenizers.models.BPE())
    tokenizer.pre_tokenizer = splitter
    tokenizer.train_from_iterator(
        texts, tokenizers.trainers.BpeTrainer(show_progress=False, **options)
    )
    model = json.loads(tokenizer.to_str())["model"]
    return model["vocab"], [tuple(pair) for pair in model["merges"]]


def test_the_textbook_examples():
    assert names(learned({"ABDCABECAB": 1}, merges=2, **TEXTBOOK)) == "AB CAB"
    table = {"_new": 2, "_renew": 2, "set": 1, "_reset": 1}
    assert names(learned(table, merges=8, **TEXTBOOK)) == "ne new _r _re _new _renew se set"
    assert learned(HUGS, merges=3, **TEXTBOOK) == [("ug", 20), ("un", 16), ("hug", 15)]


def test_ties_follow_the_order_of_the_text():
    tokens = [t for t, _ in learned(["set new new renew reset renew"], merges=8, **TEXTBOOK)]
    assert tokens.index("se") < tokens.index("set") < tokens.index(" new")


def test_the_course_example():
    tokenizer = train(COURSE, split="gpt2", merges=19, ties="first-seen")
    assert " ".join(map("".join, tokenizer.merges)) == (
        "Ġt is er Ġa Ġto en Th This ou se Ġtok Ġtoken nd Ġis Ġth Ġthe in Ġab Ġtokeni"
    )
    tokens = [token.text for token in tokenizer.tokenize("This is not a token.")]
    assert " ".join(tokens) == "This Ġis Ġ n o t Ġa Ġtoken ."


@pytest.mark.parametrize("name", ["english", "code", "multilingual"])
def test_bytes_give_the_references_vocabulary(corpus, name):
    texts, special = corpus(name), ["<|one|>", "<|two|>"]
    ours = train(texts, "bpe", 3000, "gpt2", respect_characters=False, special_tokens=special)
    assert (ours.vocab, ours.merges) == reference_model(
        texts,
        pre_tokenizers.ByteLevel(add_prefix_space=False),
        vocab_size=3000,
        special_tokens=special,
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
    )


@pytest.mark.filterwarnings("ignore:the vocabulary has")
@pytest.mark.parametrize(
    ("split", "splitter", "ours", "theirs"),
    [
        ("bert", pre_tokenizers.BertPreTokenizer(), {}, {}),
        ("sentencepiece", pre_tokenizers.Metaspace(), {}, {}),
        ("whitespace", pre_tokenizers.Whitespace(), {"min_frequency": 30}, {"min_frequency": 30}),
        # The reference stops one short of its limit.
        (
            "bert",
            pre_tokenizers.BertPreTokenizer(),
            {"max_token_length": 4},
            {"max_token_length": 5},
        ),
    ],
)
def test_characters_give_the_references_vocabulary(english, split, splitter, ours, theirs):
    tokenizer = train(english, "bpe", 2000, split, byte_level=False, **ours)
    expected = reference_model(english, splitter, vocab_size=2000, **theirs)
    assert (tokenizer.vocab, tokenizer.merges) == expected


@given(st.lists(st.text("abc", min_size=1, max_size=30), min_size=1, max_size=8))
@pytest.mark.filterwarnings("ignore:the vocabulary has")
def test_overlapping_pairs_merge_as_in_the_reference(words):
    ours = train(words, split="none", byte_level=False, merges=1000)
    assert ours.merges == reference_model(words, None, vocab_size=1003)[1]


@given(
    st.dictionaries(st.text("abcd", min_size=1, max_size=12), st.integers(1, 9), min_size=1),
    st.sampled_from(["frequency", "likelihood"]),
)
@pytest.mark.filterwarnings("ignore:the vocabulary has")
def test_each_merge_is_the_first_of_the_best(table, score):
    words = [([w[0], *(f"##{c}" for c in w[1:])], n) for w, n in table.items()]

    class Check(Progress):
        def merged(self, left, right, count):
            uses, pairs = Counter(), Counter()
            for word, n in words:
                uses.update(word * n)
                pairs.update([*pairwise(word)] * n)
            scale = (lambda a, b: uses[a] * uses[b]) if score == "likelihood" else (lambda *_: 1)
            assert max(pairs, key=lambda pair: pairs[pair] / scale(*pair)) == (left, right)
            assert count == pairs[left, right]
            for word, _ in words:
                for at in range(len(word)):
                    if word[at : at + 2] == [left, right]:
                        word[at : at + 2] = [left + right[2:]]

    train(table, "wordpiece", merges=1000, ties="first-seen", score=score, progress=Check())
    assert all(len(word) == 1 for word, _ in words)


def test_counts_have_64_bits():
    log = learned({"ab": 2**40, "abc": 2**31, "cd": 2**32 - 1, "ef": 7}, merges=3)
    assert log == [("ab", 2**40 + 2**31), ("cd", 2**32 - 1), ("abc", 2**31)]


def test_one_huge_piece_is_used_whole():
    text = "".join(random.Random(1).choices("ACGT", k=2_000_000)) + "XY" * 150_000
    assert learned([text], merges=500)[0] == ("XY", 150_000)
    assert names(learned(["a" * (1 << 20)], merges=3)) == "aa aaaa aaaaaaaa"


def test_a_piece_that_is_seen_once_does_not_grow_one_token_for_ever():
    text = "".join(random.Random(1).choices(ascii_lowercase, k=30_000))
    tokenizer = train([text], ties="first-seen", vocab_size=10_000)
    assert sum(map(len, tokenizer.vocab)) < (4 << 20) + 256 * 10_000


@pytest.mark.filterwarnings("ignore:the vocabulary has")
def test_no_token_joins_part_of_a_character_to_another(corpus):
    table = {"é ": 9, "© ": 9}
    assert train(table, split="none", merges=1, respect_characters=False).merges == [("©", "Ġ")]
    assert ("©", "Ġ") not in train(table, split="none", merges=9).merges
    tokenizer = train(corpus("multilingual"), vocab_size=3000)
    for id in range(256, 3000):
        text = tokenizer.id_to_bytes(id)
        whole = "\ufffd" not in text.decode(errors="replace")
        assert whole or all(0x80 <= byte < 0xC0 for byte in text[1:]), text


def test_an_end_of_word_mark_ends_each_word(travels):
    tokenizer = train(
        {"low": 5, "lower": 2, "newest": 6, "widest": 3}, merges=2, end_of_word="</w>"
    )
    assert tokenizer.merges == [("e", "s"), ("es", "t</w>")]
    assert tokenizer.decode(tokenizer.encode("lowest  newer")) == "lowest newer"
    travels(tokenizer, ["lowest newer"])


def test_an_unseen_character_is_an_error_an_unknown_token_or_bytes(travels):
    with pytest.raises(EncodeError, match="U\\+006D"):
        train(HUGS, merges=3, byte_level=False).encode("mug")
    for options, expected in [
        ({"special_tokens": ["[UNK]"], "byte_level": False}, ["[UNK]", "ug"]),
        ({"byte_fallback": True}, ["<0x6D>", "ug"]),
    ]:
        tokenizer = train(HUGS, merges=3, **options)
        assert [token.text for token in tokenizer.tokenize("mug")] == expected
        travels(tokenizer, ["mug"])


@pytest.mark.filterwarnings("ignore:the vocabulary has")
def test_no_merge_makes_a_reserved_token():
    options = {"split": "none", "merges": 20, "byte_fallback": True, "normalize": "lowercase"}
    tokenizer = train({"<S>": 9, "<0x41>": 9}, special_tokens=["<s>"], **options)
    assert tokenizer.decode(tokenizer.encode("<S><0x41>")) == "<s><0x41>"


@pytest.mark.filterwarnings("ignore:the vocabulary has")
def test_the_alphabet_keeps_the_most_frequent_characters():
    tokenizer = train(HUGS, merges=9, max_alphabet=3, unk_token="?!")
    assert [*tokenizer.vocab] == ["?!", "g", "p", "u", "ug", "pu", "pug"]


def test_a_size_that_is_too_small_or_too_large():
    with pytest.raises(ArgumentError, match="at least 257"):
        train(HUGS, vocab_size=100, special_tokens=["<s>"])
    with pytest.warns(UserWarning, match="263 tokens, not 1,000"):
        assert train(HUGS, vocab_size=1000).vocab_size == 263


@pytest.mark.parametrize("options", [{}, {"byte_fallback": True}])
@pytest.mark.parametrize("size", [600, 2500])
def test_a_grapheme_that_is_a_token_is_never_cut(corpus, udhr, travels, size, options):
    tokenizer = train(corpus("indic"), vocab_size=size, keep_graphemes=True, **options)
    whole = {tokenizer.id_to_bytes(id) for id in range(size)}
    assert "கு".encode() in whole
    for text in [text for text in udhr if regex.search(r"\p{Tamil}|\p{Devanagari}", text)]:
        starts = [token.start for token in tokenizer.tokenize(text)]
        cuts = Counter(starts)
        for letter in regex.finditer(r"\X", text):
            if letter[0].encode() in whole:
                inside = range(letter.start() + 1, letter.end())
                assert cuts[letter.start()] <= 1 and not any(cuts[at] for at in inside), letter
        travels(tokenizer, [text])


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"split": "sentencepiece"},
        {"end_of_word": "</w>"},
        {"keep_graphemes": True, "min_frequency": 5},
        {"algorithm": "wordpiece"},
        {"algorithm": "word"},
        {"algorithm": "superbpe"},
    ],
    ids=str,
)
def test_seed_tokens_are_single_tokens(english, travels, options):
    seeds = ["Tokenry", "ழ்", "the", "Token"]
    tokenizer = train(english, vocab_size=900, seed_tokens=seeds, **options)
    assert [len(tokenizer.encode(seed)) for seed in seeds] == [1, 1, 1, 1]
    assert [tokenizer.decode(tokenizer.encode(seed)) for seed in seeds] == seeds
    assert tokenizer.vocab_size == 900
    travels(tokenizer, seeds)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seed_tokens": ["two words"]}, "'two words' cannot be one token"),
        ({"seed_tokens": ["abcdef"], "vocab_size": 258}, "vocab_size of 261"),
        ({"seed_tokens": ["abcdef"], "max_token_length": 3}, "longer than max_token_length"),
        ({"keep_graphemes": True, "split": "gpt2"}, "keeps marks with their letters"),
    ],
)
def test_a_promise_that_cannot_be_kept_is_refused(options, message):
    with pytest.raises(ArgumentError, match=message):
        train(HUGS, **options)
