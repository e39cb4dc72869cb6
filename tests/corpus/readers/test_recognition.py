"""A file's name gives its format, and a file that would be misread is called what it is."""

import gzip
import io
import lzma
import zipfile
from pathlib import Path

import pyarrow as pa
import pytest
from pyarrow import parquet

from tokenry import FormatError
from tokenry.corpus import Corpus, Reading, documents

RECORDS = b'{"text": "a"}\n{"text": "b"}\n'


@pytest.mark.parametrize(
    "name",
    [
        "train.jsonl-00000-of-00002",
        "train.json-00000-of-00002.gz",
        "a.jsonl.gz-00001-of-00002",
        "a.jsonl.1",
        "a.jsonl.2.gz",
        "a.jsonl.gz.2",
        "a.JSONL_03",
        "a.jsonl00",
        "a.jsonl.ab",
        "a.jsonl.part-3",
        "a.jsonl.2024-01-31",
        "a.jsonl (1)",
        "a.jsonl.bak",
        "v1.csv.jsonlines.gzip",
    ],
)
def test_a_number_after_the_extension_does_not_hide_it(read, name):
    assert read(name, gzip.compress(RECORDS) if "gz" in name else RECORDS) == ["a", "b"]


@pytest.mark.parametrize(
    "name", ["a.json.md", "a.csv.py", "a.jsonl.md5", "json", "ls.1", "a.json5"]
)
def test_another_extension_does(read, name):
    assert read(name, "text\na") == ["text\na"]


def test_a_folders_name_says_nothing(tmp_path, read):
    (tmp_path / "a.jsonl").mkdir()
    assert read("a.jsonl/1", "text") == ["text"]


@pytest.mark.parametrize("name", ["part-00000", "a.jl", "a.jsonl.copy"])
@pytest.mark.parametrize("options", [{}, {"lines": True, "skip_bad": True}])
def test_records_without_their_extension_are_not_taken_for_text(read, name, options):
    with pytest.raises(FormatError, match='input_format="jsonl"'):
        read(name, RECORDS, **options)
    assert read(name, RECORDS, format="jsonl") == ["a", "b"]
    assert read(name, RECORDS, format="text") == read("a.txt", RECORDS) == [RECORDS.decode()]


def test_piped_records_are_not_taken_for_text_but_one_object_is(monkeypatch):
    def piped(data):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
        return [each.text for each in documents(Path("-"))]

    assert piped(b'{"text": "a"}\n') == ['{"text": "a"}\n']
    with pytest.raises(FormatError, match='input_format="jsonl"'):
        piped(RECORDS)


def zipped(*names):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, "<xml/>")
    return out.getvalue()


def as_parquet():
    parquet.write_table(pa.table({"text": ["a"]}), out := io.BytesIO())
    return out.getvalue()


FOREIGN = {
    "Excel workbook": zipped("[Content_Types].xml", "xl/workbook.xml"),
    "Word document": zipped("[Content_Types].xml", "word/document.xml"),
    "ZIP archive": zipped("a.txt"),
    "gzip": gzip.compress(RECORDS),
    "xz": lzma.compress(RECORDS),
    "LZ4": pa.compress(RECORDS, "lz4", asbytes=True),
    "Arrow": pa.schema({"text": "string"}).serialize().to_pybytes(),
    "Git LFS": b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n",
    'encoding="utf-16"': "id,text\n1,a\n".encode("utf-16"),
    'encoding="utf-16-le"': "id,text\n1,a\n".encode("utf-16-le"),
    'encoding="utf-16-be"': "id,text\n1,a\n".encode("utf-16-be"),
    'encoding="utf-32"': "id,text\n1,a\n".encode("utf-32"),
}


@pytest.mark.parametrize("what", FOREIGN)
@pytest.mark.parametrize("name", ["a.xlsx", "a.csv", "a.jsonl", "a.parquet"])
def test_a_file_of_another_kind_is_named(read, name, what):
    with pytest.raises(FormatError, match=what) as refusal:
        read(name, FOREIGN[what], skip_bad=name != "a.xlsx")
    assert ("encoding=" in str(refusal.value)) == ("encoding=" in what)


def test_parquet_without_its_extension_is_named(read):
    with pytest.raises(FormatError, match='input_format="parquet"'):
        read("000000_0", as_parquet())
    assert read("000000_0", as_parquet(), format="parquet") == ["a"]


def test_a_binary_file_among_texts_is_skipped_whole(tmp_path, read):
    assert read("a.png", b"\x89PNG\r\n" + b"bytes\n" * 50, lines=True, skip_bad=True) == []
    assert len(Corpus(tmp_path, Reading(lines=True)).portions(20)) == 1


def test_what_is_called_text_and_can_be_read_as_text_is(read):
    assert read("a", FOREIGN["Git LFS"], format="text") == [FOREIGN["Git LFS"].decode()]
