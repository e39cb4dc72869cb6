"""A rank file gives the ids of tiktoken."""

import pytest
import tiktoken

import tokenry
from tokenry.errors import ArgumentError, FormatError
from tokenry.formats import load_spec


@pytest.mark.parametrize(
    "pattern", [r" ?\p{L}+|\p{N}{1,2}+|\s+(?!\S)|\s|.", r"\S+", r"(?s).+", r"(?i:the)|\w+$|\w"]
)
def test_ids_are_tiktokens_for_a_custom_pattern(folder, ranks, texts, pattern):
    special = {"<u>": 300}
    theirs = tiktoken.Encoding("", pat_str=pattern, mergeable_ranks=ranks, special_tokens=special)
    ours = tokenry.load(folder("ranks.tiktoken"), pattern=pattern, special_tokens=special)
    for text in texts:
        assert ours.encode(text) == theirs.encode_ordinary(text)
        assert ours.encode(text, allow_special=True) == theirs.encode(text, allowed_special="all")


@pytest.mark.parametrize("pattern", [None, "", "cl100k"])
def test_a_missing_or_mistyped_pattern_says_what_to_pass(folder, pattern):
    with pytest.raises(ArgumentError, match=r"ranks\.tiktoken.*pass pattern=.*cl100k_base"):
        load_spec(folder("ranks.tiktoken"), pattern=pattern)


def test_a_known_file_needs_no_pattern_however_its_lines_end(
    real, tiktoken_cache, monkeypatch, tmp_path
):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tiktoken_cache))
    (tmp_path / "copy").write_bytes(real("cl100k").read_bytes().replace(b"\n", b"\r\n"))
    assert load_spec(tmp_path / "copy") == load_spec("cl100k_base")


def test_harmony_keeps_the_real_name_of_its_doubly_named_id(real):
    tokens = load_spec(real("o200k"), pattern="o200k_harmony").tokens()
    assert (len(tokens), tokens[200006], tokens[200018]) == (201088, "<|start|>", "<|endofprompt|>")


@pytest.mark.parametrize("special", [{"<a>": 5}, {"<a>": 300, "<b>": 300}, {"<a>": -1}, {"": 300}])
def test_a_special_token_needs_a_name_and_a_free_id(folder, special):
    with pytest.raises(ArgumentError, match="special_tokens has"):
        load_spec(folder("ranks.tiktoken"), pattern=".", special_tokens=special)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("YQ== 0\nYg==\n", "line 2"),
        ("YQ== 0\nYg= 1\n", "not in base64"),
        ("YQ== 0\nYQ== 1\n", "b'a' is listed twice"),
        ("YQ== 0\nYg== 0\n", "both have the id 0"),
        ("YQ== 0\nYWI= 1\n", r"bytes \[98\]"),
    ],
)
def test_a_bad_entry_is_named(tmp_path, lines, cause):
    (tmp_path / "ranks").write_text(lines)
    with pytest.raises(FormatError, match=cause):
        load_spec(tmp_path / "ranks", pattern=".")
