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


ROWS = "hug|10\npug|5\npun|12\nbun|4\nhugs|5\n"


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("counts.txt", HUGS.replace("\n", "\r")),
        ("counts.tsv", ROWS.replace("|", "\t")),
        ("counts.tsv", "Wort\tAnzahl\n" + ROWS.replace("|", "\t")),
        ("counts.txt", "Counts of 2024\n\nword count\n" + HUGS),
        ("counts.csv", "Word,Count\n,\n" + ROWS.replace("|", ", ")),
        ("counts.csv", 'sep=;\n"hug";10\n' + ROWS[7:].replace("|", ";")),
        ("counts.csv", ",n,word\n0,10,hug\n1,5,pug\n2,12,pun\n3,4,bun\n4,5,hugs\n"),
        ("counts.tsv", "word\tcount\tnote\nhug\t10.0\tcommon\n" + ROWS[7:].replace("|", "\t")),
        ("counts.tsv", '"hug"\t"10"\n"pug"\t5\n"pun"\t12\n"bun"\t4\n"hugs"\t5\n'),
        ("uniq.txt", "     10 hug\n      5 pug\n     12 pun\n      4 bun\n      5 hugs\n"),
    ],
)
def test_word_counts_are_read_as_people_save_them(run, name, table):
    Path(name).write_bytes(table.encode())
    options = ["--word-counts", "--merges", 3, "--show-merges", "--json"]
    summary = json.loads(run("train", name, *options).stdout)
    assert summary["merges"] == [["u", "g", 20], ["u", "n", 16], ["h", "ug", 15]]
    assert (summary["size"], summary["distinct"]) == (113, 5)


def test_signs_and_numbers_are_words_too(run):
    table = ', 9\n"a 8\n1990 7\n1,000 6\n; 5\n'
    run("train", "--word-counts", "-a", "word", "--split", "none", "-o", "t.json", input=table)
    assert list(tokenry.load("t.json").vocab) == ["<unk>", ",", '"a', "1990", "1,000", ";"]


@pytest.mark.parametrize(
    ("table", "line"),
    [("a 1.5\nb 2", 1), ("a 1\nb\nc 2", 2), ("a\t1\nb\t1,000", 2), ("a\nb", 1), ("a 1,000", 1)],
)
def test_a_faulty_count_is_not_taken_for_a_header(refusal, table, line):
    assert f"line {line}:" in refusal("train", "--word-counts", "-o", "x", input=table)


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
    for scripts, counts in {"Greek, cyrillic": [3, 1], "any": [1, 1]}.items():
        options = ["--extend", "first.json", "--scripts", scripts, "-o", "new.json", "--force"]
        run("train", "--text", "да\nxyz", "--merges", 3 + 2 * (scripts == "any"), *options)
        assert [tokenry.load("new.json").count(text) for text in ("xyz", "да")] == counts


def test_an_extension_tells_how_many_tokens_are_new(run):
    run("train", "--text", "ab", "--merges", 1, "-o", "old.json")
    command = ["train", "--text", "xyz", "--extend", "old.json", "--merges", 2]
    assert "Added 2 tokens (259 in all) and wrote 'a.json'" in run(*command, "-o", "a.json").stderr
    assert json.loads(run(*command, "--json", "-o", "b.json").stdout)["added"] == 2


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
    assert "--vocab-size 5 is too" in refusal("train", "--text", "a", "--vocab-size", 5, "-o", "x")
    assert "line 2" in refusal("train", "--word-counts", "-o", "x", input="a 1\n7 b\n")


def test_a_terminal_gets_progress_bars(screen):
    Path("corpus.txt").write_text("to be or not to be\n")
    shown = screen("train", "corpus.txt", "--merges", "5", "-o", "out.json")
    assert "counting" in shown and "learning" in shown and "Learned 261 tokens" in shown
