"""`tok(...)` gives the keys and values of transformers."""

import copy
import json
import pickle
import random
import sys

import numpy as np
import pytest

import tokenry
from tokenry import ArgumentError, ArgumentTypeError
from tokenry.inputs.keywords import CallKeywords, Keywords

TEXT = "the a tokenization naïve Hello, world! 1234 don't 東京 unbelievably x ( ) 🙂"
WORDS = TEXT.split()
FLAGS = ("special_tokens_mask", "offsets_mapping", "overflowing_tokens", "length")


def random_call(rng):
    split, paired, count = rng.random() < 0.25, rng.random() < 0.5, rng.choice([None, 1, 2, 5])

    def text():
        words = rng.choices(WORDS, k=rng.choice([1, 2, 5, 12]) if split else rng.randrange(12))
        return words if split else " ".join(words)

    texts = [text() if count is None else [text() for _ in range(count)] for _ in range(1 + paired)]
    if paired and count and rng.random() < 0.3:
        texts = [list(zip(*texts, strict=True))]
    cuts = [None, False, True, "longest_first", "only_first", *["only_second"] * paired]
    keywords = {
        "is_split_into_words": split,
        "add_special_tokens": rng.random() < 0.8,
        "truncation": rng.choice(cuts),
        "max_length": rng.choice([8, 12, 13, 24, 40]),
        "stride": rng.choice([0, 0, 1, 3]),
        "padding": rng.choice([False, True, "longest", "max_length", "do_not_pad"]),
        "padding_side": rng.choice([None, "left", "right"]),
        "pad_to_multiple_of": rng.choice([None, None, 4]),
        "return_tensors": rng.choice([None, None, "np"]),
        "return_token_type_ids": rng.choice([None, True, False]),
        "return_attention_mask": rng.choice([None, True, False]),
        "verbose": False,
    }
    return texts, keywords | {f"return_{flag}": rng.random() < 0.5 for flag in FLAGS}


def plain(value):
    if isinstance(value, np.ndarray):
        return value.dtype, [row.tolist() for row in value]
    return value


def assert_same_look_ups(got, want, rng):
    row = rng.randrange(len(want.encodings))
    assert got.word_ids(row) == want.word_ids(row)
    assert got.sequence_ids(row) == want.sequence_ids(row)
    for token in range(len(want.tokens(row))):
        for name in "token_to_chars", "token_to_word", "token_to_sequence":
            assert getattr(got, name)(row, token) == getattr(want, name)(row, token)
    for text in set(want.sequence_ids(row)) - {None}:
        for index in range(20):
            for name in "char_to_token", "char_to_word", "word_to_tokens", "word_to_chars":
                expected = getattr(want.encodings[row], name)(index, text)
                assert getattr(got, name)(row, index, text) == expected


@pytest.mark.parametrize("name", ["bert", "roberta", "t5", "modernbert", "mpnet"])
def test_random_calls_equal_transformers(name, ours, theirs):
    rng, compared = random.Random(name), 0
    for _ in range(300):
        texts, keywords = random_call(rng)
        side = theirs(name).truncation_side = rng.choice(["left", "right"])
        try:
            got = ours(name)(*texts, truncation_side=side, **keywords)
        except ArgumentError:
            with pytest.raises(BaseException, match=r"stride|too short|multiple"):
                theirs(name)(*texts, **keywords)
            continue
        try:
            want = theirs(name)(*texts, **keywords)
        except BaseException as error:  # it checks the stride even when it makes no windows
            assert "stride" in str(error) and not keywords["return_overflowing_tokens"]
            continue
        assert list(got) == list(want)
        # The reference gives type 1 to a second text's later windows, whatever the template says.
        mistyped = name != "bert" and keywords["return_overflowing_tokens"]
        for key in want.keys() - {"token_type_ids"} if mistyped else want:
            assert plain(got[key]) == plain(want[key]), (key, texts, keywords, side)
        assert_same_look_ups(got, want, rng)
        compared += 1
    assert compared > 200


def test_windows_overlap_by_the_stride(ours):
    texts = [
        "This sentence is not too long but we are going to split it anyway.",
        "This sentence is shorter but will still get split.",
    ]
    inputs = ours("bert-cased")(
        texts, truncation=True, return_overflowing_tokens=True, max_length=6, stride=2
    )
    assert inputs.overflow_to_sample_mapping == [0] * 7 + [1] * 4
    assert inputs.tokens(1) == ["[CLS]", "is", "not", "too", "long", "[SEP]"]


def test_every_window_holds_the_whole_question(ours, corpus):
    tok, question, context = ours("bert"), "Who wrote it?", " ".join(corpus("english")[:3])
    inputs = tok(
        question, context, max_length=384, truncation="only_second", return_overflowing_tokens=True
    )
    head = tok.encode(question)
    assert len(inputs.input_ids) > 2
    assert all(row[: len(head)] == head and len(row) <= 384 for row in inputs.input_ids)
    rest = [id for row in inputs.input_ids for id in row[len(head) : -1]]
    assert rest == tok.encode(context, add_special_tokens=False)


def test_every_window_has_the_templates_type_ids(ours):
    inputs = ours("modernbert")(
        "a", "b " * 30, max_length=10, return_overflowing_tokens=True, return_token_type_ids=True
    )
    assert {type for row in inputs.token_type_ids for type in row} == {0}


def test_nothing_is_truncated_or_padded_unless_asked(ours, real):
    stored = json.loads(real("mpnet").read_bytes())
    assert stored["truncation"] and stored["padding"]
    assert ours("mpnet")(["a " * 1000, "a"], return_length=True).length == [1002, 3]


def test_text_becomes_a_control_token_only_when_allowed(ours):
    tok = ours("bert")
    assert tok("a [SEP] b", "[SEP]").input_ids.count(102) == 2
    assert tok(["a", "[SEP]"], is_split_into_words=True).input_ids.count(102) == 1
    assert tok("a [SEP] b", allow_special={"[SEP]"}).input_ids == [101, 1037, 102, 1038, 102]


def test_the_models_settings_give_the_limit_the_pad_token_and_the_sides(real, tmp_path):
    (tmp_path / "tokenizer.json").symlink_to(real("gpt2"))
    settings = {"pad_token": "<|endoftext|>", "model_max_length": 2}
    sides = {"padding_side": "left", "truncation_side": "left"}
    (tmp_path / "tokenizer_config.json").write_text(json.dumps(settings | sides))
    inputs = tokenry.load(tmp_path)(["a", "a b c"], padding="max_length", truncation=True)
    assert inputs == {"input_ids": [[50256, 64], [275, 269]], "attention_mask": [[0, 1], [1, 1]]}


def test_padding_without_a_pad_token_says_what_to_pass(ours):
    with pytest.raises(ArgumentError, match="eos_id, as pad_id"):
        ours("gpt2")(["a", "a b"], padding=True)
    assert ours("gpt2")(["a", "a b"], padding=True, pad_id=7).input_ids == [[64, 7], [64, 275]]


def test_a_length_that_has_no_effect_is_warned_of(ours):
    with pytest.warns(UserWarning, match="pass max_length") as caught:
        ours("gpt2")("a", truncation=True)
    assert caught[0].filename == __file__
    with pytest.warns(UserWarning, match="truncation=True"):
        ours("bert")("a", padding=True, max_length=2)


def test_tensors_are_pytorchs(ours, theirs):
    torch = pytest.importorskip("torch")
    keywords = {"padding": True, "return_tensors": "pt", "return_offsets_mapping": True}
    got, want = (tok("bert")(["a b c", "d"], **keywords) for tok in (ours, theirs))
    torch.testing.assert_close(dict(got), dict(want))
    assert got.to("meta").input_ids.device.type == "meta"
    with pytest.raises(ArgumentError, match=r"3 to 5 tokens.*padding=True"):
        ours("bert")(["a b c", "d"], return_tensors="pt")


def test_pytorch_is_optional(ours, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(tokenry.MissingPackageError, match="pip install torch"):
        ours("bert")("a", return_tensors="pt")


def test_targets_become_labels(ours, theirs):
    texts = {"text": ["a b", "c"], "text_pair": ["d", "e"], "text_target": ["f", "g h i j"]}
    keywords = {"padding": True, "truncation": True, "max_length": 12}
    assert ours("t5")(**texts, **keywords) == dict(theirs("t5")(**texts, **keywords))
    assert ours("t5")(text_target="a b") == dict(theirs("t5")(text_target="a b"))


def test_any_iterable_is_a_batch(ours):
    tok = ours("bert")
    for texts in ("a", "b"), np.array(["a", "b"]), iter("ab"), [b"a", b"b"]:
        assert tok(texts, max_length=np.int64(5)).input_ids == [[101, 1037, 102], [101, 1038, 102]]
    assert tok([]).input_ids == []
    assert tok([], padding=True, return_tensors="np").input_ids.shape == (0, 0)


def test_the_result_is_a_dict_that_can_be_changed_copied_and_pickled(ours):
    texts = ["hello tday"]
    inputs = ours("bert")(texts)
    texts[0] = "changed before the offsets are computed"
    inputs["labels"] = inputs.pop("token_type_ids")
    assert copy.copy(inputs).token_to_chars(3) == (8, 10)
    assert not hasattr(inputs, "token_type_ids")
    stored = pickle.loads(pickle.dumps(inputs))
    assert stored == inputs and stored.labels == [[0] * 5]
    with pytest.raises(ArgumentError, match="only the values"):
        stored.word_ids()
    with pytest.raises(ArgumentError, match="no row 1"):
        inputs.word_ids(1)


def test_look_ups_take_numpys_integers(ours, theirs):
    got, want = (tok("bert")(["hello tday"]) for tok in (ours, theirs))
    for name in "char_to_token", "token_to_chars", "token_to_word", "word_to_chars":
        assert getattr(got, name)(np.int64(0), np.int64(1)) == getattr(want, name)(0, 1)


def test_the_windows_of_two_long_texts_are_refused_before_they_fill_memory(ours):
    with pytest.raises(ArgumentError, match="more windows than the limit"):
        ours("bert")("a " * 5000, "b " * 5000, max_length=5, return_overflowing_tokens=True)


@pytest.mark.parametrize(
    ("texts", "keywords", "error", "message"),
    [
        (["a"], {"max_length": 8, "stride": 6}, ArgumentError, "stride=6.* 6 tokens.*max_length=8"),
        (["a"], {"max_length": 1}, ArgumentError, "2 special tokens"),
        (["a"], {"max_length": 2, "return_overflowing_tokens": True}, ArgumentError, "window"),
        (["a"], {"max_length": -1}, ArgumentError, "max_length"),
        (["a"], {"max_length": "8"}, ArgumentTypeError, "max_length"),
        (["a"], {"truncation": "first"}, ArgumentError, "only_first"),
        (["a"], {"padding": "max"}, ArgumentError, "max_length"),
        (["a"], {"padding": "max_length"}, ArgumentError, "needs max_length"),
        (["a"], {"padding": "max_length", "max_length": 2**31 - 1}, ArgumentError, "limit"),
        (["a"], {"padding": True, "padding_side": "top"}, ArgumentError, "padding_side"),
        (["a"], {"return_tensors": "tf"}, ArgumentError, "'np', 'pt'"),
        (["a"], {"add_special_tokens": "no"}, ArgumentTypeError, "add_special_tokens"),
        (["a"], {"maxlength": 8}, ArgumentTypeError, "'maxlength' is not among"),
        (["a b c", "d"], {"max_length": 5, "truncation": "only_second"}, ArgumentError, "whole"),
        (["a b c"], {"max_length": 4, "truncation": "only_second"}, ArgumentError, "no second"),
        ([None], {}, ArgumentTypeError, "NoneType"),
        ([["a", None]], {}, ArgumentTypeError, r"texts\[1\]"),
        ([["a"], [float("nan")]], {}, ArgumentTypeError, r"pairs\[0\] must be a str, not float"),
        ([[["a", "b", "c"]]], {}, ArgumentTypeError, "is_split_into_words=True"),
        (["a b"], {"is_split_into_words": True}, ArgumentTypeError, "must be a list"),
        ([["a", "b"], ["c"]], {}, ArgumentError, "2 texts but 1 pairs"),
        ([["a", "b"], "cd"], {}, ArgumentTypeError, "must be a list"),
    ],
)
def test_a_mistake_is_named(ours, texts, keywords, error, message):
    with pytest.raises(error, match=message):
        ours("bert")(*texts, **keywords)


def test_an_editor_is_shown_every_keyword():
    texts = {"text", "text_pair", "text_target"}
    assert set(CallKeywords.__annotations__) == texts | set(Keywords.__struct_fields__)
