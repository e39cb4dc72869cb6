"""Splits, normalizers, special tokens and templates; and the file that holds them."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tokenry
from tokenry import ArgumentError, ArgumentTypeError, train
from tokenry.training.stages import SPLITS

ODD = ["  two  spaces\r\n\n", "▁ <0x41> 👨‍👩‍👧 हिन्दी 12345 don't", ""]


@pytest.fixture(scope="module")
def default(english):
    return train(english, vocab_size=1000)


@given(st.text())
def test_the_default_gives_back_any_text(default, text):
    assert default.decode(default.encode(f"▁{text}")) == f"▁{text}"


@pytest.mark.parametrize("piece", ["हिन्दी", "தமிழ்", "می\u200cخواهم", "e\u0301t", "👨‍👩‍👧", "1️⃣"])
def test_the_default_split_keeps_marks_with_their_letters(default, piece):
    assert len(default.explain(piece).pieces) == 1


@pytest.mark.parametrize("split", [*SPLITS, r"\p{L}+|\d"])
@pytest.mark.parametrize(
    "options", [{"byte_level": True}, {"byte_fallback": True}, {"algorithm": "wordpiece"}], ids=str
)
def test_every_split_travels(english, reference, travels, split, options):
    tokenizer = train(english[:8], split=split, merges=200, **options)
    texts = [*english[8:11], *ODD]
    travels(tokenizer, texts)
    rows = [tokenizer.encode(text) for text in texts]
    assert tokenizer.decode_batch(rows) == reference(tokenizer).decode_batch(rows)
    if "algorithm" not in options and split not in ("bert", "whitespace", "sentencepiece"):
        assert tokenizer.decode_batch(rows) == texts


@pytest.mark.parametrize("algorithm", ["word", "char", "superbpe"])
def test_other_algorithms_travel(english, travels, algorithm):
    travels(
        train(english[:20], algorithm, 50 if algorithm == "char" else 900), english[20:30] + ODD
    )


@pytest.mark.filterwarnings("ignore:the vocabulary has")
def test_the_sentencepiece_split_marks_words():
    tokenizer = train(["to be or not to be"], split="sentencepiece", merges=20)
    assert [token.text for token in tokenizer.tokenize("not to be")] == ["▁not", "▁to", "▁be"]
    assert tokenizer.decode(tokenizer.encode("not  to sée")) == "not  to sée"


def test_text_is_normalized_before_it_is_counted(travels):
    tokenizer = train(["ＣＡＦÉ Café"], "word", normalize=["NFKC", "lowercase", "strip-accents"])
    assert tokenizer.vocab == {"<unk>": 0, "cafe": 1}
    travels(tokenizer, ["CAFÉ"])


def test_a_template_makes_its_tokens_special(reference, tmp_path):
    tokenizer = train(["a b"], "word", special_tokens=["[PAD]"], template="[CLS] $A [SEP]")
    assert tokenizer.special_tokens == {"[PAD]": 0, "<unk>": 1, "[CLS]": 2, "[SEP]": 3}
    assert (tokenizer.encode("b a"), tokenizer.pad_id) == ([2, 5, 4, 3], 0)
    pair = reference(tokenizer).encode("a", "b")
    assert (pair.ids, pair.type_ids) == ([2, 4, 3, 5, 3], [0, 0, 0, 1, 1])
    assert tokenry.load(tokenizer.save(tmp_path / "folder")).pad_id == 0


@pytest.mark.filterwarnings("ignore:the vocabulary has")
def test_special_tokens_in_the_source_are_not_learned():
    tokenizer = train(["ab<|end|>ab<|end|>"], special_tokens=["<|end|>"], merges=9)
    assert tokenizer.merges == [("a", "b")]
    assert 0 not in tokenizer.encode("<|end|>")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"algorithm": "bep"}, "algorithm takes bpe"),
        ({"split": "gtp2"}, "split takes default, gpt2"),
        ({"split": "(a"}, "split: "),
        ({"normalize": "nfx"}, "normalize takes nfc"),
        ({"vocabsize": 5}, "no option 'vocabsize'"),
        ({"vocab_size": -1}, "vocab_size cannot be -1"),
        ({"vocab_size": "300"}, "vocab_size cannot be '300'"),
        ({"special_tokens": "<s>"}, "special_tokens cannot be '<s>'"),
        ({"special_tokens": {"<s>"}}, "must be a list"),
        ({"special_tokens": ["§"]}, "spells a byte"),
        ({"score": "likelihood"}, "option of wordpiece, and not of bpe"),
        ({"template": "[CLS]$A"}, "must hold \\$A once"),
        ({"byte_level": True, "byte_fallback": True}, "over characters"),
        ({"max_memory": "lots"}, "such as 500MB"),
    ],
)
def test_a_bad_option_is_refused_before_any_reading(options, message):
    with pytest.raises(ArgumentError, match=message):
        train(Path("missing.txt"), **options)


def test_a_bad_source_is_refused():
    with pytest.raises(ArgumentTypeError, match="Path"):
        train("corpus.txt")
    for source in [], [""], {}, {"a": 0}:
        with pytest.raises(ArgumentError, match="no text"):
            train(source)
    for table in {"a": -1}, {"a": 1.5}, {3: 1}:
        with pytest.raises(ArgumentError, match="whole number"):
            train(table)
