"""`encode`, `decode`, `count` and `convert`, against `tokenizers`."""

import gzip
import json
from array import array
from pathlib import Path

import pytest
from tokenizers import Tokenizer

import tokenry
from tokenry.corpus.items import BLOCK

AWKWARD = "  two\r\nline ends\n\n\rand <|endoftext|>, \x00 \x1b[0m é😊 தமிழ்\n"


def reference(path):
    return Tokenizer.from_file(str(path))


def rows(result):
    return [list(map(int, line.split())) for line in result.stdout.splitlines()]


@pytest.mark.parametrize("syntax", [[], ["--json"]])
@pytest.mark.parametrize("text", ["", "\n", "no line end", AWKWARD, AWKWARD * 45_000], ids=len)
def test_a_file_survives_encode_and_decode(run, real, text, syntax):
    ids = run("encode", "-t", real("gpt2"), *syntax, input=text.encode()).stdout_bytes
    assert ids.count(b"\n") == 1
    assert run("decode", "-t", real("gpt2"), input=ids).stdout_bytes == text.encode()


@pytest.mark.parametrize("count", [3, 300])
def test_each_document_gets_a_row(run, real, udhr, count):
    texts = ["", *(text[:40] for text in udhr[:count]), ""]
    Path("a.jsonl").write_text("".join(json.dumps({"body": text}) + "\n" for text in texts))
    expected = [each.ids for each in reference(real("gpt2")).encode_batch(texts)]
    encode = "encode", "-t", real("gpt2"), "--field", "body", "a.jsonl"
    assert rows(run(*encode)) == expected
    arrays = run(*encode, "--json").stdout
    assert list(map(json.loads, arrays.splitlines())) == expected
    decoded = run("decode", "-t", real("gpt2"), "--json", input=arrays).stdout_bytes
    assert list(map(json.loads, decoded.splitlines())) == texts


def test_a_long_document_gets_its_template_once(run, real):
    ids = run("encode", "-t", real("bert"), input="hello " * BLOCK)
    assert rows(ids) == [[101, *[7592] * BLOCK, 102]]
    text = run("decode", "-t", real("bert"), "--json", input=ids.stdout + "7592\n").stdout
    assert list(map(json.loads, text.splitlines())) == [" ".join(["hello"] * BLOCK), "hello"]


@pytest.mark.parametrize("name", ["bert", "t5", "mistral-json", "clip"])
@pytest.mark.parametrize("skip", [True, False])
def test_a_row_decodes_alike_wherever_its_parts_end(real, name, skip):
    theirs = reference(real(name))
    ids = array("I", theirs.encode("  It's unbelievable , 😊 isn't it ?").ids)
    ours = tokenry.load(real(name))
    for size in 1, 2, 5:
        row = ours.stream((), skip)
        parts = [memoryview(ids)[start : start + size] for start in range(0, len(ids), size)]
        data = b"".join([*map(row.step_bytes, parts[:-1]), row.step_bytes(parts[-1], final=True)])
        assert data.decode() == theirs.decode(ids.tolist(), skip)


def test_options_decide_the_template_special_tokens_and_unknown_text(run, real):
    def ids(name, text, *options):
        return rows(run("encode", "-t", real(name), "--text", text, *options))[0]

    bare = "bert", "[SEP] [MASK]", "--no-template"
    assert ids(*bare, "--allow-special") == [102, 103]
    assert {102, 103} & set(ids(*bare)) == set()
    assert {102, 103} & set(ids(*bare, "--allow-token", "[MASK]")) == {103}
    assert ids("smollm", "a\x04b", "--on-unknown", "skip") == [81, 82]


def test_text_that_cannot_be_spelled_is_located(refusal, real):
    Path("a.txt").write_text("fine\n" * 200 + "a\x04b\n")
    message = refusal("encode", "-t", real("smollm"), "--lines", "a.txt")
    assert "'a.txt', the document at line 201" in message
    assert "U+0004" in message


def test_a_skipped_record_is_reported(run, refusal, real):
    Path("a.jsonl").write_text('{"text": "Hello"}\n{"text": null}\n')
    assert "line 2" in refusal("encode", "-t", real("gpt2"), "a.jsonl")
    for command, expected in ("encode", "15496\n"), ("count", "1 a.jsonl\n"):
        result = run(command, "-t", real("gpt2"), "--skip-bad", "a.jsonl")
        assert result.stdout == expected
        assert "skipped 'a.jsonl', line 2" in result.stderr


@pytest.mark.parametrize(
    ("ids", "options", "expected"),
    [
        ("\ufeff\r\n15496\t995 \r\n\r\n", [], "Hello world"),
        ("[\n  15496,\n  995\n]", [], "Hello world"),
        ("15496\n995", [], "Hello\n world\n"),
        ("[[15496], [], [995]]", [], "Hello\n\n world\n"),
        ("15496\n995\n", ["--join"], "Hello world"),
        ("15496 50256", [], "Hello"),
        ("15496 50256", ["--keep-special"], "Hello<|endoftext|>"),
        ("30325", ["--json"], '" \ufffd"\n'),
    ],
)
def test_decode_reads_ids_as_people_write_them(run, real, ids, options, expected):
    assert run("decode", "-t", real("gpt2"), *options, input=ids.encode()).stdout == expected


def test_decode_reads_any_file_and_names_the_one_at_fault(run, refusal, real):
    Path("a.jsonl.gz").write_bytes(gzip.compress("[15496]".encode("utf-16")))
    assert run("decode", "-t", real("gpt2"), "--encoding", "utf-16", "a.jsonl.gz").stdout == "Hello"
    Path("b").write_text("1\n50257\n")
    assert "'b', line 2: the id 50257" in refusal("decode", "-t", real("gpt2"), "b")


def test_count_prints_like_wc(run, real):
    Path("a").write_text("Hello world")
    Path("b").write_text(" word" * 10)
    count = "count", "-t", real("gpt2")
    assert run(*count, input="Hello world").stdout == "2\n"
    assert run(*count, "a").stdout == "2 a\n"
    assert run(*count, "a", "b").stdout == " 2 a\n10 b\n12 total\n"
    assert json.loads(run(*count, "--json", "a", "b").stdout) == {
        "tokens": 12,
        "documents": 2,
        "characters": 61,
        "files": [
            {"file": "a", "tokens": 2, "documents": 1, "characters": 11},
            {"file": "b", "tokens": 10, "documents": 1, "characters": 50},
        ],
    }


def test_convert_takes_a_formats_options(run, refusal):
    Path("vocab.txt").write_text("[UNK]\n[CLS]\n[SEP]\n[PAD]\n[MASK]\nhello\nHello\n")
    for option, id in ("--lowercase", 5), ("--no-lowercase", 6):
        run("convert", "-t", "vocab.txt", option, "-o", "out.json", "--force")
        assert reference("out.json").encode("Hello").ids == [1, id, 2]
    assert "--force" in refusal("convert", "-t", "vocab.txt", "--lowercase", "-o", "out.json")


def test_a_rank_file_takes_its_pattern_and_special_tokens(run):
    Path("a.tiktoken").write_text("YQ== 0\nYg== 1\nYWI= 2\n")
    options = "--pattern", "a?b", "--special-token", "<=>=7", "--allow-special"
    assert run("encode", "-t", "a.tiktoken", *options, "--text", "ab<=>b").stdout == "2 7 1\n"


@pytest.mark.parametrize("threads", [1, 3])
def test_rows_keep_their_order_around_a_document_of_many_passages(run, real, threads):
    texts = ["first", "word " * 500_000, "", " " * 2_500_000 + "last"]
    for number, text in enumerate(texts):
        Path(f"{number}.txt").write_text(text)
    names = [f"{number}.txt" for number in range(len(texts))]
    rows = run("encode", "-t", real("bert"), "--json", "--threads", threads, *names).stdout
    first, word, last = 2034, 2773, 2197
    expected = [[first], [word] * 500_000, [], [last]]
    assert list(map(json.loads, rows.splitlines())) == [[101, *ids, 102] for ids in expected]


def test_encode_warns_that_a_file_named_like_an_array_gets_text(run, real):
    command = ["encode", "-t", real("gpt2"), "--text", "Hello world", "-o"]
    assert "`tokenry shard` writes arrays" in run(*command, "ids.npy").stderr
    assert run(*command, "ids.txt").stderr == ""
    assert Path("ids.npy").read_bytes() == b"15496 995\n"
