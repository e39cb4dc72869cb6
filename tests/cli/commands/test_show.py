"""`show`."""

import json
import re

import pytest

from tests.fixtures import chats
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


@pytest.fixture
def show_chat(real, run):
    real("smollm")
    return "show", "-t", chats.MODEL, "--chat", "--chat-template", chats.TEMPLATE


def test_a_chat_has_carets_below_what_is_learned(run, show_chat):
    assert run(*show_chat, input=json.dumps(chats.turns("Hi", "Hello"))).stdout.splitlines() == [
        r"<|im_start|> user \n",
        r"1            4093 198",
        r"Hi    <|im_end|> \n",
        r"26843 2          198",
        r"<|im_start|> ass istant \n",
        r"1            520 9531   198",
        r"Hello <|im_end|> \n",
        r"19556 2          198",
        r"^^^^^ ^^^^^^^^^^",
        "13 tokens, 2 learned",
    ]


def test_a_terminal_colours_only_what_is_learned_and_obeys_no_message(screen, show_chat):
    shown = screen(*show_chat, "--text", json.dumps(chats.turns("\x1b[2J", "Hello")))
    assert re.findall(r"\x1b\[48;5;\d+m(.*?)\x1b", shown) == ["Hello", "<|im_end|>"]
    assert "\x1b" not in re.sub(r"\x1b\[[\d;]+m", "", shown) and r"\x1b" in shown


def test_json_gives_a_chats_ids_and_mask(run, show_chat):
    rows = chats.records(5)
    lines = run(*show_chat, "--json", input=chats.json_lines(rows)).stdout.splitlines()
    found = [(each["ids"], each["mask"]) for each in map(json.loads, lines)]
    assert found == list(map(chats.expected, rows))


def test_a_refused_chat_is_a_bad_record(run, refusal, show_chat):
    given = chats.json_lines([chats.turns("Hi"), [{"role": "narrator", "content": "Once"}]])
    assert re.search("line 2: .*no narrators.*--skip-bad", refusal(*show_chat, input=given))
    result = run(*show_chat, "--skip-bad", input=given)
    assert result.stdout.endswith(", 0 learned\n") and "line 2" in result.stderr
    assert "--stages" in refusal(*show_chat, "--stages", status=2)
