import json

import pytest
import tokenizers

import tokenry
from tokenry.errors import ArgumentError, FileError, FormatError
from tokenry.formats import load_spec


def assert_agrees(ours, reference, texts):
    for text in texts:
        assert ours.encode(text, allow_special=True) == reference.encode(text).ids, text


def unpack(source, path):
    """Write the vocabulary files that a tokenizer.json was made from."""
    reference = tokenizers.Tokenizer.from_file(str(source))
    reference.model.save(str(path))
    return reference


@pytest.mark.parametrize("name", ["bert", "bert-cased", "mbert", "gpt2", "clip"])
def test_real_vocabulary_files_alone_give_the_ids_of_their_tokenizer_json(
    real, tmp_path, texts, name
):
    reference = unpack(real(name), tmp_path)
    assert_agrees(tokenry.load(tmp_path), reference, [*texts, "a [SEP] b<|endoftext|>"])


def test_robertas_model_type_gives_its_template(real, folder, texts):
    path = folder(config={"model_type": "roberta"})
    reference = unpack(real("roberta"), path)
    assert load_spec(path).template == load_spec(real("roberta")).template
    assert_agrees(tokenry.load(path), reference, texts)


def test_clips_word_ends_decode_as_spaces(real, tmp_path):
    unpack(real("clip"), tmp_path)
    ours = tokenry.load(tmp_path)
    assert ours.decode(ours.encode("A  photo of a Café")) == "a photo of a café"


@pytest.mark.parametrize(
    ("settings", "option", "theirs"),
    [
        ({"do_lower_case": False}, None, {"lowercase": False}),
        ({"do_lower_case": False}, True, {"lowercase": True}),
        ({"strip_accents": False}, None, {"strip_accents": False}),
        ({"tokenize_chinese_chars": False}, None, {"handle_chinese_chars": False}),
    ],
)
def test_berts_settings_are_read_beside_the_file(folder, texts, settings, option, theirs):
    path = folder("vocab.txt", tokenizer_config=settings) / "vocab.txt"
    reference = tokenizers.BertWordPieceTokenizer(str(path), **theirs)
    assert_agrees(tokenry.load(path, lowercase=option), reference, texts)


def test_blank_and_repeated_lines_hold_their_ids(tmp_path):
    path = tmp_path / "vocab.txt"
    path.write_bytes("[UNK]\na\n\n\u2028\nb\x1c\na\nc\u3000\n\n".encode())
    expected = tokenizers.models.WordPiece.read_file(str(path))
    tokens = load_spec(path).model.tokens
    assert [tokens.index(token) for token in ("a", "b\x1c", "c")] == [
        expected[t] for t in ("a", "b\x1c", "c")
    ]


def test_a_blank_first_line_is_refused(tmp_path):
    (tmp_path / "vocab.txt").write_text("\n[UNK]\na\n")
    with pytest.raises(FormatError, match="first line is blank"):
        load_spec(tmp_path)


@pytest.mark.parametrize("tokens", ["日", "a\nNUM", "a\né"])
def test_doubtful_casing_is_asked_for(tmp_path, tokens):
    (tmp_path / "vocab.txt").write_bytes(f"[UNK]\n{tokens}\n".encode())
    with pytest.raises(ArgumentError, match="lowercase=True"):
        load_spec(tmp_path)


def test_a_prefix_space_and_added_tokens_are_honoured(folder, samples, texts):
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


@pytest.mark.parametrize(("name", "kind"), [("vocab.json", "Qwen2"), ("vocab.txt", "BertJapanese")])
def test_a_class_with_another_pipeline_is_refused(folder, name, kind):
    path = folder(name, "merges.txt", tokenizer_config={"tokenizer_class": f"{kind}Tokenizer"})
    with pytest.raises(FormatError, match=kind):
        load_spec(path)
