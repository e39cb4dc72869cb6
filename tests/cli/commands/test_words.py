"""`tokenry words` and `tokenry ngrams`."""

import json
from collections import Counter
from pathlib import Path

import pytest

import tokenry
from tokenry.text import conllu


def test_words_come_one_a_line_or_one_document_a_line(run):
    assert run("words", "--text", "Don't!").stdout == "Do\nn't\n!\n"
    assert run("words", "--lines", "--join", input="a, b\r\nc.").stdout == "a , b\nc .\n"


def test_json_has_spans_and_kinds(run):
    rows = map(json.loads, run("words", "--json", "--text", "é 12").stdout.splitlines())
    assert [[*row.values()] for row in rows] == [
        [None, 1, "é", 0, 1, "word"],
        [None, 1, "12", 2, 4, "number"],
    ]


def test_conllu_has_the_sentences_and_their_words(run):
    written = run("words", "--conllu", "--text", "I can't go.\n\nStay here.").stdout
    found = [[s.text[a:b] for a, b in s.words] for s in conllu.parse(written.splitlines())]
    assert found == [["I", "ca", "n't", "go", "."], ["Stay", "here", "."]]


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
@pytest.mark.parametrize("entries", ["post office \n\nC++\n", "3\t1.5\tpost office\nC++\t7\n"])
def test_lists_are_read_as_people_save_them(run, entries, newline):
    Path("list.txt").write_text(entries, "utf-8-sig", newline=newline)
    joined = run("words", "--multiwords", "list.txt", input="post\r\noffice C++").stdout
    assert joined == "post office\nC++\n"
    assert run("words", "--dictionary", "list.txt", input="C++.").stdout == "C++\n.\n"


@pytest.mark.parametrize("command", ["words", "sentences", "morphemes"])
def test_a_sentence_too_long_to_hold_is_written_in_parts_and_loses_no_word(run, command):
    text = "interminable continuation " * 100_000
    done = run(command, "--conllu", input=text)
    sentences = [line[9:] for line in done.stdout.splitlines() if line.startswith("# text = ")]
    assert " ".join(sentences) == text.strip()
    assert max(map(len, sentences)) < 500_000
    assert "is written in parts" in done.stderr


def test_ngrams_are_listed_counted_and_scored(run):
    listed = run("ngrams", "--text", "Data science is fun").stdout
    assert listed == "Data science\nscience is\nis fun\n"
    assert run("ngrams", "--characters", "--top", 1, input="a\na\n").stdout == "2\ta\\n\n"
    scored = run("ngrams", "--score", "pmi", "--json", input="a b. a b; a b, c c c").stdout
    assert json.loads(scored) == {"ngram": ["a", "b"], "frequency": 3, "score": 2}


def test_a_long_document_loses_no_ngram(run):
    text = "One, two and three.\n" * 150_000
    rows = map(json.loads, run("ngrams", "--count", "--json", input=text).stdout.splitlines())
    expected = Counter(tokenry.ngrams(tokenry.words(text), 2))
    assert {tuple(row["ngram"]): row["frequency"] for row in rows} == expected


def test_a_mistake_gets_one_line(refusal):
    assert "choose one" in refusal("words", "--json", "--conllu", input="a", status=2)
    assert "absent" in refusal("words", "--rules", "absent", input="a")
    assert "absent" in refusal("words", "--dictionary", "absent", input="a")
    assert "-n from 2" in refusal("ngrams", "-n", 1, "--score", "t", input="a", status=2)


@pytest.mark.parametrize("command", ["words", "sentences", "morphemes", "chunk", "ngrams"])
def test_json_carries_any_text(run, real, command):
    text = 'a "b" \\ \x01 é😊 \ud83d ' + "long" * 10
    options = ["-t", real("gpt2")] if command == "chunk" else ["-n", 1] * (command == "ngrams")
    printed = run(command, *options, "--json", "--input-format=jsonl", input=json.dumps(text))
    rows = list(map(json.loads, printed.stdout.splitlines()))
    texts = [row["text"] if "text" in row else row["ngram"][0] for row in rows]
    assert {'"', "\\", "😊", "\ud83d"} <= set("".join(texts))
    assert all(text[row["start"] : row["end"]] == row["text"] for row in rows if "text" in row)


def test_no_ngram_spans_two_documents(run):
    assert run("ngrams", "--lines", input="a b\nc\nd e f").stdout == "a b\nd e\ne f\n"


def test_a_long_document_is_joined_on_one_line(run):
    joined = run("words", "--join", "--lines", input="one, two " * 150_000 + "\nlast").stdout
    assert joined == " ".join(["one , two"] * 150_000) + "\nlast\n"
