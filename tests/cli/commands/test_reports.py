import json
import os
from pathlib import Path

import pytest

import tokenry
from tests.fixtures.systems import posix


def test_stats_reads_standard_input(run):
    found = json.loads(run("stats", "--json", input="The picnic was a great picnic").stdout)
    assert (found["units"]["word"]["instances"], found["units"]["word"]["types"]) == (6, 5)


def test_a_page_goes_to_a_file(run, refusal):
    run("stats", "--text", "Hello", "--html", "-o", "report.html")
    assert Path("report.html").read_text("utf-8").startswith("<!doctype html>")
    assert "not both" in refusal("stats", "--text", "a", "--html", "--json", status=2)


def test_a_table_cannot_steer_the_terminal(screen):
    shown = screen("stats", "--style", "whitespace", "--text", "\x1b]0;title\x07 [blink]x")
    assert "␛]0;title␇" in shown
    assert "[blink]x" in shown
    assert "\x1b]" not in shown


def test_compare_gives_the_textbooks_cost_of_spanish(run, real):
    english = "In a deep bowl, mix the orange juice with the sugar, ginger, and nutmeg."
    spanish = "En un recipiente hondo, mezclar el jugo de naranja con el azúcar, jengibre,"
    Path("en.txt").write_bytes(f"{english}\r\n\r\n".encode("utf-8-sig"))
    Path("es.txt").write_bytes(f"{spanish} y nuez moscada.".encode())
    done = run("compare", "-t", real("gpt2"), "--parallel", "en.txt", "es.txt", "--json")
    [result] = json.loads(done.stdout)["tokenizers"].values()
    assert result["costs"]["languages"] == {"en": 1, "es": 36 / 19}


def test_choose_saves_the_winner_and_replaces_nothing(run, refusal, corpus):
    Path("book.txt").write_text("\n".join(corpus("english")[:20]), "utf-8")
    command = ["choose", "book.txt", "--algorithm", "bpe", "--max-vocab", 600, "-o", "best.json"]
    assert "The winner is bpe-600" in run(*command).stdout
    assert tokenry.load("best.json").vocab_size == 600
    assert "already exists" in refusal(*command)


def test_choose_refuses_its_output_before_it_trains(refusal):
    Path("model").mkdir()
    Path("model/tokenizer.json").write_text("mine")
    assert "already exists" in refusal("choose", "--text", "too little", "-o", "model")
    assert "cannot write" in refusal("choose", "--text", "too little", "-o", "no/such.json")


def test_choose_writes_a_page_where_one_is_named(run, refusal, real):
    command = ["choose", "--text", "a", "--text", "b", "-t", real("gpt2"), "--no-train"]
    assert run(*command, "--html", "-o", "c.html").stdout == ""
    assert "The winner is" in Path("c.html").read_text("utf-8")
    assert "already exists" in refusal(*command, "-o", "c.html")
    assert "cannot write" in refusal("choose", "--text", "too little", "-o", "no/such.html")
    assert "names a page" in refusal(*command, "--json", "-o", "d.html", status=2)
    assert "ends in .html" in refusal(*command, "-o", "report.txt", status=2)
    assert run(*command, "--html", "-o", "best.json").stdout.startswith("<!doctype html>")
    assert tokenry.load("best.json").vocab_size == 50_257


def test_choose_does_not_take_a_reports_name_for_a_folder(screen):
    assert "ends in .html" in screen("choose", "--text", "a", "--html", "-o", "report")
    assert not Path("report").exists()


def test_a_files_name_chooses_the_format_unless_a_flag_does(run):
    for command in ("stats", "datasheet"):
        run(command, "--text", "Hi", "-o", f"{command}.HTML")
        assert Path(f"{command}.HTML").read_text("utf-8").startswith("<!doctype html>")
    run("stats", "--text", "Hi", "-o", "a.json")
    run("stats", "--text", "Hi", "--json", "-o", "a.html")
    assert json.loads(Path("a.json").read_bytes()) == json.loads(Path("a.html").read_bytes())


def test_a_report_named_md_is_markdown(run, real):
    run("stats", "--text", "Hi", "-o", "stats.md")
    assert "| word | 1 | 1 | 1 |" in Path("stats.md").read_text("utf-8")
    run("choose", "--text", "a", "--text", "b", "-t", real("gpt2"), "--no-train", "-o", "c.md")
    assert Path("c.md").read_text("utf-8").startswith("# The choice of a tokenizer")


@pytest.mark.parametrize("command", ["stats", "datasheet", "ngrams"])
def test_the_output_is_refused_before_the_input_is_read(refusal, command):
    Path("taken").write_text("kept")
    assert "already exists" in refusal(command, "-o", "taken", input=b"\xff")
    assert "cannot write" in refusal(command, "-o", "no/such", input=b"\xff")
    assert "not utf-8" in refusal(command, "-o", "taken", "--force", input=b"\xff")
    assert [path.read_text() for path in Path().iterdir()] == ["kept"]


@posix("named pipes")
def test_a_named_pipe_gets_the_whole_report(start):
    os.mkfifo("pipe")
    with start("stats", "--text", "Hi", "--json", "-o", "pipe"):
        assert json.loads(Path("pipe").read_bytes())["documents"] == 1


@posix("a file name with angle brackets")
def test_reports_name_what_they_read(run):
    Path("<b>.txt").write_text("Hi")
    assert run("stats", "<b>.txt").stdout.startswith("Corpus statistics: <b>.txt\n")
    assert "<h1>Corpus statistics: &lt;b&gt;.txt</h1>" in run("stats", "<b>.txt", "--html").stdout
    assert json.loads(run("stats", "--json", input="Hi").stdout)["files"] == ["standard input"]
    assert run("inspect", "<b>.txt").stdout.startswith("Unicode inspection: <b>.txt\n")
    assert "Measured on &lt;b&gt;.txt." in run("datasheet", "<b>.txt").stdout


def test_choose_lets_a_lossy_tokenizer_win_only_when_told(run, real):
    command = ["choose", "--text", "A", "--text", "B", "-t", real("bert"), "--no-train"]
    assert "--allow-lossy" in run(*command, status=1).stderr
    assert "The winner is" in run(*command, "--allow-lossy").stdout


def test_choose_fails_when_nothing_fits(run, real):
    texts = ["--text", "a", "--text", "b"]
    done = run("choose", *texts, "-t", real("gpt2"), "--no-train", "--max-vocab", 9, status=1)
    assert "its vocabulary is over 9" in done.stdout


def test_a_datasheet_takes_its_own_template(run):
    run("datasheet", "--template", "-o", "answers.toml")
    sheet = run("datasheet", "--answers", "answers.toml", input="Some text.").stdout
    assert sheet.startswith("# Datasheet\n")
    assert "## Consent\n\nOPEN: " in sheet


def test_inspect_takes_text_hex_or_a_pipe(run, refusal):
    assert "110·00011 10·110001" in run("inspect", "--text", "ñ").stdout
    piped = run("inspect", input=b"\xc3\xa9\xa9").stdout
    assert "a stray continuation byte" in piped
    assert piped.endswith(run("inspect", "--hex", "C3 A9 A9").stdout)
    assert "--hex" in refusal("inspect", "--hex", "zz", status=2)


def test_inspect_audits_a_tokenizer(run, real):
    assert json.loads(run("inspect", "-t", real("gpt2"), "--json").stdout)["tokens"] == 50_257
