"""`tokenry train`."""

import json
import tempfile
from pathlib import Path

import pytest

import tokenry

HUGS = "hug 10\npug\t5\npun 12\nbun 4\nhugs 5\n"


def test_it_writes_what_the_library_learns(run, corpus):
    Path("corpus.txt").write_text("\n".join(corpus("english")), encoding="utf-8")
    options = ["--vocab-size", 600, "--special-token", "<s>", "--normalize", "nfc", "--lines"]
    result = run("train", "corpus.txt", "-o", "ours.json", *options)
    expected = tokenry.train(
        Path("corpus.txt"), vocab_size=600, special_tokens=["<s>"], normalize="nfc", lines=True
    )
    assert Path("ours.json").read_bytes() == expected.save("expected.json").read_bytes()
    assert "600 tokens and wrote 'ours.json'" in result.stderr
    assert not result.stdout


@pytest.mark.parametrize("table", [HUGS, "\ufeff" + HUGS.replace("\n", "\r\n\r\n")])
def test_it_prints_each_merge_with_its_count(run, table):
    result = run("train", "--word-counts", "--merges", 3, "--show-merges", input=table.encode())
    assert result.stdout == "u\tg\t20\nu\tn\t16\nh\tug\t15\n"


def test_the_summary_tells_what_was_dropped(run):
    options = ["--word-counts", "--merges", 1, "--max-memory", 600, "--show-merges", "--json"]
    result = run("train", *options, input=HUGS)
    summary = json.loads(result.stdout)
    assert (summary["size"], summary["distinct"]) == (113, 2)
    assert (summary["dropped"], summary["merges"]) == (47, [["p", "u", 12]])
    assert "47 of 113 bytes" in result.stderr


def test_languages_and_extension(run):
    for name, text in {"en": "ab ab", "ru": "да"}.items():
        Path(name).write_text(text, encoding="utf-8")
    languages = ["--language=en=en", "--language=ru=ru", "--parallel=en=en", "--parallel=ru=ru"]
    run("train", "-a", "parity", *languages, "--merges", 1, "-o", "first.json")
    run("train", "ru", "--extend", "first.json", "--merges", 3, "-o", "folder")
    assert [tokenry.load("folder").count(text) for text in ("ab", "да")] == [1, 1]


def test_the_output_is_checked_before_training(refusal):
    Path("taken.json").write_text("mine")
    assert "--force" in refusal("train", "--text", "", "-o", "taken.json")
    assert "cannot write" in refusal("train", "--text", "", "-o", "no/such.json")
    assert "cannot write" in refusal("train", "--text", "", "-o", "no/such.tiktoken")
    assert "give -o" in refusal("train", "--text", "a", status=2)
    assert [path.name for path in Path().iterdir()] == ["taken.json"]


@pytest.mark.parametrize("output", ["bpe.model", "vocab.txt"])
def test_a_result_that_the_format_cannot_hold_is_kept(refusal, monkeypatch, tmp_path, output):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    line = refusal("train", "--word-counts", "--merges", 2, "-o", output, input=HUGS)
    [kept] = tmp_path.glob("*/tokenizer.json")
    assert repr(str(kept)) in line
    assert tokenry.load(kept).merges == [("u", "g"), ("u", "n")]


def test_mistakes_are_named_as_options(refusal):
    assert "--vocab-size=5 is too" in refusal("train", "--text", "a", "--vocab-size", 5, "-o", "x")
    assert "line 2" in refusal("train", "--word-counts", "-o", "x", input="a 1\n7 b\n")


def test_a_terminal_gets_progress_bars(screen):
    Path("corpus.txt").write_text("to be or not to be\n")
    shown = screen("train", "corpus.txt", "--merges", "5", "-o", "out.json")
    assert "counting" in shown and "learning" in shown and "Learned 261 tokens" in shown
