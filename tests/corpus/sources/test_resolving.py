"""What can be named as input."""

import glob
import io
import os
import pickle
import zipfile
from pathlib import Path

import fsspec
import pandas
import pyarrow as pa
import pytest

import tokenry
from tokenry import ArgumentError, ArgumentTypeError, FileError, FormatError
from tokenry.corpus import Corpus, LiteralTexts, Reading, documents


def read(source, **options):
    return [document.text for document in documents(source, Reading(**options))]


@pytest.fixture(params=["disk", "store"])
def tree(request, tmp_path):
    root = str(tmp_path) if request.param == "disk" else f"memory://{tmp_path.name}"
    for name in "b.txt", "a/2.txt", "a/10.md", ".git/config", "a/.DS_Store":
        with fsspec.open(f"{root}/{name}", "w") as file:
            file.write(name)
    return Path(root)


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("", ["a/10.md", "a/2.txt", "b.txt"]),
        ("*", ["a/10.md", "a/2.txt", "b.txt"]),
        ("**", ["a/10.md", "a/2.txt", "b.txt"]),
        ("**/*", ["a/10.md", "a/2.txt", "b.txt"]),
        ("**/*.txt", ["a/2.txt", "b.txt"]),
        (".git/config", [".git/config"]),
    ],
)
def test_folders_and_globs_give_visible_files_once_in_order(tree, pattern, expected):
    assert read(tree / pattern) == expected


def test_a_list_keeps_its_order(tree):
    assert read([tree / "b.txt", tree / "a"]) == ["b.txt", "a/10.md", "a/2.txt"]


@pytest.mark.parametrize("name", ["absent.txt", "*.absent"])
def test_a_name_that_finds_nothing_is_an_error(tree, name):
    with pytest.raises(FileError, match="absent"):
        Corpus(tree / name)


def test_a_file_is_found_though_its_name_looks_like_a_glob(tmp_path):
    (tmp_path / "a[1].txt").write_text("meant")
    (tmp_path / "a1.txt").write_text("matched")
    assert read(tmp_path / "a[1].txt") == ["meant"]


def test_a_dash_is_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b'{"text": "a"}\n')))
    assert read(Path("-"), format="jsonl") == ["a"]


def test_a_chained_url_keeps_its_chain(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.jsonl", '"a"')
    assert read(Path(f"zip://*.jsonl::{tmp_path}/a.zip")) == ["a"]


def test_strings_are_documents():
    assert read(iter(["a.txt", "", "b\n"])) == ["a.txt", "", "b\n"]
    assert read([]) == []


@pytest.mark.parametrize("source", ["a.txt", b"a", 3, {"a": "b"}, ["a", Path("b")], [None]])
def test_what_is_neither_paths_nor_strings_is_refused(source):
    with pytest.raises(ArgumentTypeError):
        read(source)


@pytest.mark.parametrize(
    "names",
    [
        lambda: glob.glob("c/*"),
        lambda: glob.iglob("c/*"),
        lambda: os.listdir("c"),
        lambda: ["c"],
        lambda: ["c/*"],
        lambda: ("c/README", "c/absent", "c/a.jsonl"),
        lambda: ["s3://bucket/folder"],
        lambda: ["https://example.org/a.jsonl.gz?key=secret"],
    ],
)
def test_file_names_are_not_taken_for_documents(tmp_path, monkeypatch, names):
    monkeypatch.chdir(tmp_path)
    os.mkdir("c")
    for name in "README", "a.jsonl", "b.txt.gz":
        Path("c", name).touch()
    with pytest.raises(ArgumentTypeError, match="a Path for each") as refusal:
        read(names())
    assert "secret" not in str(refusal.value)
    assert read(LiteralTexts(names())) == list(names())


@pytest.mark.parametrize(
    "texts", [["."], ["See a.txt"], ["https://example.org/page"], ["a.txt", "b", "c"], ["\0"]]
)
def test_documents_that_are_a_little_like_file_names_are_read(texts):
    assert read(texts) == texts


@pytest.mark.parametrize("table", [pandas.DataFrame, pa.table, pa.record_batch])
def test_a_table_is_refused_and_its_column_is_read(table):
    table = table({"id": [1, 2], "text": ["a", "b"]})
    with pytest.raises(ArgumentTypeError, match=r"column.*\['text'\]"):
        read(table)
    assert read(table["text"]) == ["a", "b"]


@pytest.mark.parametrize("name", ["shard", "train", "stats", "datasheet", "choose", "compare"])
def test_every_call_that_takes_a_source_refuses_names_and_tables(gpt2, tmp_path, name):
    call = {
        "shard": lambda source: tokenry.shard(gpt2, source, tmp_path, eos=False),
        "compare": lambda source: tokenry.compare([gpt2], source),
    }.get(name, getattr(tokenry, name))
    for source, advice in ([__file__], "Path"), (pandas.DataFrame({"text": ["a"]}), "column"):
        with pytest.raises(ArgumentTypeError, match=advice):
            call(source)


def test_an_archive_is_refused(tmp_path):
    (tmp_path / "a.tar.gz").touch()
    with pytest.raises(FormatError, match="unpack"):
        read(tmp_path)


@pytest.mark.parametrize(
    "options",
    [{"format": "xml"}, {"encoding": "hex"}, {"separator": "a\n"}, {"separator": "", "lines": 1}],
)
def test_bad_options_are_refused(options):
    with pytest.raises(ArgumentError):
        Reading(**options)


@pytest.mark.parametrize("options", [{"lines": True}, {"separator": ""}])
def test_an_option_for_plain_text_needs_some(tmp_path, options):
    (tmp_path / "a.jsonl").write_text('"a\\n\\nb"')
    with pytest.raises(ArgumentError, match="divides plain text"):
        read(tmp_path, **options)
    (tmp_path / "b.txt").write_text("c\n\nd")
    assert read([tmp_path / "a.jsonl", tmp_path / "b.txt"], **options) == ["a\n\nb", "c", "d"]


def test_portions_group_small_files_and_pickle(tree):
    portions = Corpus(tree).portions(14)
    assert [len(portion.slices) for portion in portions] == [2, 1]
    assert pickle.loads(pickle.dumps(portions)) == portions
