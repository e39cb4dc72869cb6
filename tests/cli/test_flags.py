"""A message names an option in its reader's terms: a keyword in Python, a flag in the command."""

import ast
import pickle
import re
import shlex
from pathlib import Path

import pytest

import tokenry
from tokenry.cli import main
from tokenry.cli.flags import as_flag
from tokenry.errors import Option

FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]+")
KEYWORD = re.compile(r"\b[a-z_]+=|\b[a-z]+_[a-z_]+\b")
QUOTED = re.compile(r"'[^']*'")  # the user's own words

FILES = {
    "a.txt": b"Hello world, hello again.",
    "body.jsonl": b'{"body": "a"}\n{"text": "b"}\n',
    "body.csv": b"id,body\n1,a\n",
    "quotes.tsv": b'id\ttext\n1\t"a\n2\tb"\n',
    "records": b'{"text": "a"}\n{"text": "b"}\n',
    "latin.txt": b"caf\xe9",
    "wide.txt": "Hello".encode("utf-16"),
    "ranks.tiktoken": b"YQ== 0\nYg== 1\n",
    "taken.json": b"{}",
}


def stats(name, **keywords):
    return tokenry.stats(Path(name), **keywords)


def shard(tokenizer, **keywords):
    return tokenry.shard(tokenizer, Path("a.txt"), "out", **keywords)


def train(**keywords):
    return tokenry.train(Path("a.txt"), **keywords)


# A mistake on the command line and the flag that its message names; then the same for Python.
MISTAKES = [
    ("stats body.jsonl", "--skip-bad", lambda _: stats("body.jsonl"), "skip_bad=True"),
    ("stats body.csv", "--field", lambda _: stats("body.csv"), "field="),
    ("stats quotes.tsv", "--input-format raw-tsv", lambda _: stats("quotes.tsv"), '="raw-tsv"'),
    ("stats records", "--input-format jsonl", lambda _: stats("records"), 'input_format="jsonl"'),
    ("stats latin.txt", "--encoding", lambda _: stats("latin.txt"), "encoding="),
    ("stats wide.txt", "--encoding utf-16", lambda _: stats("wide.txt"), 'encoding="utf-16"'),
    ("stats body.csv --lines", "--lines", lambda _: stats("body.csv", lines=True), "lines=True"),
    ("stats a.txt --top -1", "--top must", lambda _: stats("a.txt", top=-1), "top must"),
    ("shard a.txt -o out", "--no-eos", shard, "eos=False"),
    ("shard a.txt -o out --bos", "--bos-token", lambda tok: shard(tok, bos=True), "bos="),
    (
        "shard a.txt -o out --shard-mb 0",
        "--shard-mb",
        lambda tok: shard(tok, shard_mb=0),
        "shard_mb",
    ),
    ("convert -o taken.json", "--force", lambda tok: tok.save("taken.json"), "force=True"),
    (
        "encode --text a --allow-token b",
        "--allow-token",
        lambda tok: tok.encode("a", allow_special={"b"}),
        "allow_special",
    ),
    (
        "compare -t tok.json a.txt --baseline a",
        "--parallel",
        lambda tok: tokenry.compare(tok, Path("a.txt"), baseline="a"),
        "parallel=True",
    ),
    (
        "compare -t tok.json a.txt --group-by a",
        "--group-by",
        lambda tok: tokenry.compare(tok, Path("a.txt"), group_by="a"),
        "group_by",
    ),
    (
        "choose a.txt --held-out 2",
        "--held-out",
        lambda _: tokenry.choose(Path("a.txt"), held_out=2),
        "held_out",
    ),
    ("encode -t ranks.tiktoken", "--pattern", lambda _: tokenry.load("ranks.tiktoken"), "pattern"),
    (
        "chunk a.txt --max-tokens 4 --overlap 4",
        "--max-tokens",
        lambda tok: tok.chunks("a", 4, 4),
        "max_tokens",
    ),
    ("train a.txt -o x --vocab-size 5", "--vocab-size", lambda _: train(vocab_size=5), "_size=5"),
    (
        "train a.txt -o x --max-memory lots",
        "--max-memory",
        lambda _: train(max_memory="lots"),
        "max_memory",
    ),
]


@pytest.fixture
def tokenizer(run, monkeypatch):
    """The tokenizer that commands use by default, in a folder with all the FILES."""
    for name, data in FILES.items():
        Path(name).write_bytes(data)
    tokenizer = train(merges=1)
    monkeypatch.setenv("TOKENRY_TOKENIZER", str(tokenizer.save("tok.json")))
    return tokenizer


@pytest.mark.parametrize(
    ("line", "flag", "call", "keyword"), MISTAKES, ids=[m[0] for m in MISTAKES]
)
def test_a_mistake_is_told_in_its_makers_terms(refusal, tokenizer, line, flag, call, keyword):
    with pytest.raises(tokenry.TokenryError) as caught:
        call(tokenizer)
    assert keyword in str(caught.value)
    assert not FLAG.search(str(caught.value))
    assert pickle.loads(pickle.dumps(caught.value)).parts == caught.value.parts  # as on a cluster

    name, *arguments = shlex.split(line)
    told = refusal(name, *arguments, status=2 if "--lines" in arguments else 1)
    assert flag in told
    assert not KEYWORD.search(QUOTED.sub("", re.sub(r"\w+_(base|harmony)", "", told)))
    own = [each.opts + each.secondary_opts for each in main.get_command(None, name).params]
    assert {*FLAG.findall(told)} <= {"--help"}.union(*own)


@pytest.mark.parametrize("line", ["stats", "encode", "count", "train --merges 0 -o x.json"])
def test_a_skipped_record_is_reported_with_a_flag(run, tokenizer, line):
    assert "(choose with --field)" in run(*line.split(), "body.jsonl", "--skip-bad").stderr


def test_a_warning_in_python_names_the_keyword_and_a_manifest_names_neither(tokenizer):
    with pytest.warns(tokenry.TokenryWarning, match="choose with field=") as caught:
        stats("body.jsonl", skip_bad=True)
    assert caught[0].message.option == "field"
    manifest = tokenry.shard(tokenizer, Path("body.jsonl"), "out", eos=False, skip_bad=True)
    assert manifest.skipped_count == 1
    assert all("choose" not in path.read_text() for path in Path("out").glob("manifest.*"))


@pytest.mark.parametrize(
    ("command", "option", "flag"),
    [
        ("encode", Option("lowercase", False), "--no-lowercase"),
        ("encode", Option("lowercase"), "--lowercase"),
        ("encode", Option("allow_special", True), "--allow-special"),
        ("encode", Option("add_special_tokens", False), "--no-template"),
        ("encode", Option("special_tokens"), "--special-token"),
        ("choose", Option("lossless", False), "--allow-lossy"),
        ("shard", Option("bos", True), "--bos"),
        ("shard", Option("eos", "</s>"), "--eos '</s>'"),
        ("train", Option("workers"), "--threads"),
        ("train", Option("byte_level"), "--bytes or --characters"),
        ("train", Option("seed_tokens", ["a", "b"]), "--seed-token a --seed-token b"),
    ],
)
def test_an_option_is_shown_as_the_commands_own_flag(command, option, flag):
    assert as_flag(option, main.get_command(None, command)) == flag


def test_no_string_in_the_library_names_a_flag():
    root, found = Path(tokenry.__file__).parent, []
    # Those who use the plugin for vLLM pass flags too, to vLLM.
    with_flags = {*root.glob("cli/**/*.py"), *root.glob("adapters/vllm/*.py")}
    for path in {*root.rglob("*.py")} - with_flags:
        nodes = list(ast.walk(ast.parse(path.read_bytes())))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        texts = [n.value for n in nodes if isinstance(n, ast.Constant) and n not in docstrings]
        found += [(path.name, t) for t in texts if isinstance(t, str) and FLAG.search(t)]
    assert not found
