"""`tokenry shard`, as a user meets it."""

import json
from pathlib import Path

import pytest

from tests.fixtures import chats
from tokenry import open_shards


@pytest.fixture
def command(real, run):
    Path("a.txt").write_text("Hello world\nHello\n")
    return "shard", "-t", real("gpt2"), "-o", "out", "--lines"


def rows():
    return [row.tolist() for row in open_shards("out")]


@pytest.mark.parametrize(
    ("options", "last"),
    [
        (["--eos", "<|endoftext|>"], [15496, 50256]),
        (["--no-eos", "--format", "megatron"], [15496]),
        (["--no-eos", "--bos-token", "!"], [0, 15496]),
    ],
)
def test_options_choose_the_marks(run, command, options, last):
    summary = run(*command, "a.txt", *options).stdout
    assert rows()[-1] == last
    assert summary.startswith(f"train: 2 documents, {2 * len(last) + 1} tokens, 1 shard\n")


def test_standard_input_is_sharded_and_bad_records_are_reported(run, command):
    options = "--no-eos", "--input-format", "jsonl", "--skip-bad", "--json"
    result = run(*command[:-1], *options, input='{"text": "Hello"}\n{"body": "b"}\n')
    assert rows() == [[15496]]
    assert json.loads(result.stdout)["skipped"] == 1
    assert "line 2" in result.stderr


def test_one_line_says_what_was_passed_over(run, command):
    Path("data").mkdir()
    for name in "README.md", "_SUCCESS", "a.jsonl":
        Path("data", name).write_text('"Hello"')
    [line] = run(*command[:-1], "data", "--no-eos").stderr.splitlines()
    assert line.endswith("'data/README.md', 'data/_SUCCESS'")
    assert rows() == [[15496]]


def test_an_unknown_end_token_is_asked_for(refusal, real):
    line = refusal("shard", "-t", real("bert"), "-o", "out", input="a")
    assert "--eos TOKEN" in line
    assert not Path("out").exists()


def test_other_options_need_force(run, refusal, command):
    run(*command, "a.txt", "--no-eos")
    assert "--force" in refusal(*command, "a.txt", "--eos", "!")
    run(*command, "a.txt", "--eos", "!", "--force")
    assert rows() == [[15496, 995, 0], [15496, 0]]


def test_verify_checks_a_folder(run, refusal, command):
    assert "manifest.json" in refusal("shard", "--verify", ".")
    run(*command, "a.txt", "--no-eos")
    assert "Verified 'out'" in run("shard", "--verify", "out").stdout
    path = Path("out/train-000000-0000.npy")
    path.write_bytes(path.read_bytes()[:-1] + b"\xff")
    assert path.name in refusal("shard", "--verify", "-o", "out")


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ([], "give -t with"),
        (["--verify"], "one folder"),
        (["--verify", "a", "-o", "b"], "one folder"),
    ],
)
def test_a_missing_argument_is_named(refusal, arguments, named):
    assert named in refusal("shard", *arguments, status=2)


def test_a_terminal_shows_the_rate_and_then_a_summary(screen, command):
    Path("a.txt").write_text(("Hello" + " world" * 99 + "\n") * 4000)
    shown = screen(*command, "a.txt", "--no-eos")
    assert shown.index("B/s") < shown.index("4,000 documents, 400,000 tokens")


def test_chats_get_masks_under_a_template_from_a_file(run, refusal, real):
    real("smollm")
    rows = chats.records(5)
    Path("a.jsonl").write_text(chats.json_lines(rows))
    Path("chat.jinja").write_text(chats.TEMPLATE)
    shard = "shard", "-t", chats.MODEL, "a.jsonl", "-o", "out"
    assert "sharded with --chat" in refusal(*shard)
    assert "needs --chat" in refusal(*shard, "--learn", "last", status=2)
    assert "'gone.jinja'" in refusal(*shard, "--chat", "--chat-template", "gone.jinja")
    assert "--chat-template" in refusal(*shard, "--chat", "--chat-template", "tool_use")
    assert "train: 5 chats" in run(*shard, "--chat", "--chat-template", "chat.jinja").stdout
    assert chats.stored(open_shards("out")) == list(map(chats.expected, rows))
    assert "train: 5 chats" in run("shard", "--verify", "out").stdout


def test_an_output_that_is_a_file_is_told_to_be_a_folder(refusal, real):
    Path("train.bin").write_text("kept")
    command = ["shard", "-t", real("gpt2"), "--no-eos", "--text", "Hi", "-o", "train.bin"]
    assert "it is a file, and shards need a folder" in refusal(*command)
