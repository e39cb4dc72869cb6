"""A vocab.json with its merges gets the pipeline of GPT-2, RoBERTa or CLIP."""

import json

import pytest
import tokenizers

import tokenry
from tokenry.errors import FileError, FormatError
from tokenry.formats import load_spec


def test_robertas_model_type_gives_its_template(unpack, assert_agrees, real, folder, texts):
    path = folder(config={"model_type": "roberta"})
    reference = unpack(real("roberta"), path)
    assert load_spec(path).template == load_spec(real("roberta")).template
    assert_agrees(tokenry.load(path), reference, texts)


def test_clips_word_ends_decode_as_spaces(unpack, real, tmp_path):
    unpack(real("clip"), tmp_path)
    ours = tokenry.load(tmp_path)
    assert ours.decode(ours.encode("A  photo of a Café")) == "a photo of a café"


def test_a_prefix_space_and_added_tokens_are_honoured(assert_agrees, folder, samples, texts):
    size = len(json.loads(samples["vocab.json"]))
    path = folder(
        "vocab.json",
        "merges.txt",
        tokenizer_config={"add_prefix_space": True},
        added_tokens={"at s": size},
    )
    files = str(path / "vocab.json"), str(path / "merges.txt")
    reference = tokenizers.ByteLevelBPETokenizer(*files, add_prefix_space=True)
    reference.add_tokens(["at s"])
    assert_agrees(tokenry.load(path), reference, [*texts, "the cat sat"])


def test_merges_are_found_under_the_vocabularys_prefix(folder):
    path = folder("vocab.json", "merges.txt")
    usual = load_spec(path)
    vocab = (path / "vocab.json").rename(path / "my-vocab.json")
    merges = (path / "merges.txt").rename(path / "lost")
    with pytest.raises(FileError, match=r"merges\.txt beside it"):
        load_spec(vocab)
    merges.rename(path / "my-merges.txt")
    assert load_spec(vocab) == usual


@pytest.mark.parametrize(
    ("tokens", "merges", "cause"),
    [
        ("a b ab", "a b", "not a byte-level"),
        ("a b</w> ab</w>", "a b</w>", "not CLIP's"),
        ("Ġ ( a (a", "( a", r"cannot make the token '\(a'"),
        ("Ġ a b ab abb", "a b", "no merge makes 'abb'"),
        ("Ġ a b ab", "a b\na b 7", r"merges\.txt': line 2"),
    ],
)
def test_another_kind_of_vocabulary_is_refused(folder, tokens, merges, cause):
    path = folder(vocab={token: id for id, token in enumerate(tokens.split())})
    (path / "merges.txt").write_text(merges)
    with pytest.raises(FormatError, match=cause):
        load_spec(path)
