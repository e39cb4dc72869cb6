"""`show`."""

import json
import re

from tokenry.cli.commands.show import MAX_EXPLAINED


def test_each_token_stands_above_its_id(run, real):
    assert run("show", "-t", real("gpt2"), "--text", "hi 😊\n").stdout.splitlines() == [
        r"hi   ␣\xf0\x9f\x98 \x8a \n",
        r"5303 30325         232  198",
        "4 tokens",
    ]


def test_ids_stay_apart_under_characters_of_no_width(run, real):
    given = "-t", real("o200k-json"), "--text", "👩\u200d💻 a\u200db ❤\ufe0f"
    assert (
        run("show", *given).stdout.splitlines()[1].split() == run("encode", *given).stdout.split()
    )


def test_long_texts_wrap(run, real):
    lines = run("show", "-t", real("gpt2"), input=" world" * 100).stdout.splitlines()
    assert max(map(len, lines)) <= 100
    assert " ".join(lines[1::2]).split() == ["995"] * 100


def test_a_terminal_gets_neighbours_in_different_colours(screen, real):
    shown = screen("show", "-t", real("gpt2"), "--text", "Hello world")
    assert len(set(re.findall(r"\x1b\[48;5;(\d+)m", shown))) == 2


def test_the_stages_of_the_textbook_example(run, real):
    shown = run("show", "-t", real("bert"), "--stages", "--text", "Hello how are U tday?").stdout
    assert [" ".join(line.split()) for line in shown.splitlines() if line[0] != " "] == [
        "normalize hello how are u tday?",
        "split hello how are u tday ?",
        "model hello how are u td ##ay ?",
        "template [CLS] hello how are u td ##ay ? [SEP]",
    ]


def test_json_gives_spans_and_stages(run, real):
    show = "show", "-t", real("bert"), "--json", "--no-template", "--text", " Héllo"
    tokens = [{"id": 7592, "text": "hello", "start": 1, "end": 6, "word": 0}]
    assert json.loads(run(*show).stdout) == tokens
    assert json.loads(run(*show, "--stages").stdout) == {
        "normalized": " hello",
        "pieces": ["hello"],
        "tokens": tokens,
        "templated": tokens,
    }


def test_the_stages_of_a_huge_document_are_refused(refusal, real):
    assert "--lines" in refusal("show", "-t", real("bert"), "--stages", input="a " * MAX_EXPLAINED)
