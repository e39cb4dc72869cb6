"""A vocab.txt gets BERT's pipeline."""

import pytest
import tokenizers

import tokenry
from tokenry.errors import ArgumentError, FormatError
from tokenry.formats import load_spec


@pytest.mark.parametrize(
    ("settings", "option", "theirs"),
    [
        ({"do_lower_case": False}, None, {"lowercase": False}),
        ({"do_lower_case": False}, True, {"lowercase": True}),
        ({"strip_accents": False}, None, {"strip_accents": False}),
        ({"tokenize_chinese_chars": False}, None, {"handle_chinese_chars": False}),
    ],
)
def test_berts_settings_are_read_beside_the_file(
    assert_agrees, folder, texts, settings, option, theirs
):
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
