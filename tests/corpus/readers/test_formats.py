"""Each format gives back the documents that were written, however the file was saved."""

import csv
import gzip
import io
import json

import pyarrow as pa
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from tokenry import FileError, FormatError
from tokenry.corpus import Corpus, LongDocument

TEXTS = ["One, two", 'He said "no"\tthen\nleft', "", " é 中 😀 \u2028 \\"]
RECORDS = [{"id": n, "text": text} for n, text in enumerate(TEXTS)]


def table(delimiter):
    out = io.StringIO()
    rows = [["id", "text"], *enumerate(TEXTS)]
    csv.writer(out, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return out.getvalue()


FILES = {
    "a.jsonl": "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS),
    "lines.json": "\n".join(map(json.dumps, RECORDS)),
    "a.json": json.dumps(RECORDS, indent=1, ensure_ascii=False),
    "strings.json": json.dumps(TEXTS),
    "a.csv": table(","),
    "a.tsv": table("\t"),
}


@pytest.mark.parametrize("size", [5, 16, 1 << 20])
@pytest.mark.parametrize("name", FILES)
def test_records_are_read_in_blocks_of_any_size(read, block_size, name, size):
    block_size(size)
    assert read(name, FILES[name]) == TEXTS


@pytest.mark.parametrize("name", FILES)
def test_a_mark_blank_lines_and_capitals_make_no_difference(read, name):
    assert read(name.upper(), f"\ufeff\r\n{FILES[name]}\r\n \r\n") == TEXTS


@pytest.mark.parametrize("name", FILES)
def test_crlf_between_records_makes_no_difference(read, name):
    assert read(name, FILES[name].replace("\n", "\r\n").replace("then\r", "then")) == TEXTS


@pytest.mark.parametrize("name", FILES)
def test_another_encoding_is_read_only_when_named(read, name):
    data = FILES[name].encode("utf-16")
    assert read(name, data, encoding="utf-16") == TEXTS
    with pytest.raises(FormatError, match=r"line 1: .*UTF-16.*encoding=.utf-16"):
        read(name, data)


@pytest.mark.parametrize(
    ("options", "texts", "lines"),
    [
        ({}, ["\n a\r\nb\n--\r\n\n--x\n \nc\n--"], [1]),
        ({"lines": True}, [" a", "b", "--", "--x", "c", "--"], [2, 3, 4, 6, 8, 9]),
        ({"separator": "--"}, [" a\r\nb", "--x\n \nc"], [2, 6]),
        ({"separator": ""}, [" a\r\nb\n--", "--x", "c\n--"], [2, 6, 8]),
    ],
)
def test_plain_text_is_divided_as_asked(read, options, texts, lines):
    data = "\ufeff\n a\r\nb\n--\r\n\n--x\n \nc\n--"
    assert read("a.txt", data, **options) == texts
    assert read("a.txt", data, "line", **options) == lines


@pytest.mark.parametrize("size", [3, 1 << 20])
@pytest.mark.parametrize("name", FILES)
def test_cr_between_records_makes_no_difference(read, block_size, name, size):
    block_size(size)
    assert read(name, FILES[name].replace("\n", "\r").replace("then\r", "then\n")) == TEXTS


def test_cr_ends_a_line_only_in_a_file_without_lf(read):
    assert read("a.txt", "a\rb\r\rc\r", lines=True) == ["a", "b", "c"]
    assert read("a.txt", "a\rb\r\rc\r", separator="") == ["a\rb", "c"]
    assert read("a.txt", "a\rb\nc", lines=True) == ["a\rb", "c"]


@pytest.mark.parametrize("size", [5, 1 << 20])
@pytest.mark.parametrize("indent", [0, 2, "\t"])
@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_indented_records_are_read(read, block_size, name, indent, size):
    block_size(size)
    records = [record | {"tags": ["x", "y"]} for record in RECORDS]
    texts = [json.dumps(record, indent=indent) for record in records]
    assert read(name, texts[0], skip_bad=True) == TEXTS[:1]
    assert read(name, "\n".join(texts)) == read(name, json.dumps(records, indent=indent)) == TEXTS
    assert read(name, "\n".join(texts), "line") == [1, 9, 17, 25]
    with pytest.raises(FormatError, match=r"line 25: .*cut short"):
        read(name, "\n".join(texts)[:-1], skip_bad=True)


@pytest.mark.parametrize("indent", [None, 2])
def test_records_inside_an_object_are_pointed_out(read, indent):
    data = json.dumps({"tags": ["x"], "data": RECORDS}, indent=indent)
    with pytest.raises(FormatError, match="the list 'data' holds records"):
        read("a.json", data)
    assert read("a.json", data, skip_bad=True) == []


@pytest.mark.parametrize(
    "bad", ["{", '{"id": 1,', '{"text": "a [', json.dumps({"tags": ["x", "y"]}, indent=0)]
)
def test_no_part_of_a_broken_line_becomes_a_document(read, bad):
    good = '{"text": "a"}\n'
    assert read("a.jsonl", f"{good}{bad}\n{good}", skip_bad=True) == ["a", "a"]
    assert read("a.jsonl", f"{bad}\n{good}{good}", skip_bad=True) == ["a", "a"]


def test_a_long_document_comes_in_bounded_parts(tmp_path, block_size):
    block_size(100)
    (tmp_path / "a.txt").write_text("é中😀 " * 1000, encoding="utf-8")
    item = next(Corpus(tmp_path).read())
    assert isinstance(item, LongDocument)
    parts = list(item.parts)
    assert "".join(parts) == "é中😀 " * 1000
    assert max(len(part.encode()) for part in parts) <= 200


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.jsonl", '"a"\n\n{"id": 1, "body": "b"}\n"z"', "line 3: .* 'text'.* 'id', 'body'"),
        ("a.jsonl", '"a"\n{"text": null}\n"z"', "line 2: .*null"),
        ("a.jsonl", '"a"\n{"text": 3}\n"z"', "line 2: .*a number"),
        ("a.jsonl", '"a"\n{"text": "b\n"z"', "line 2: .*not valid JSON"),
        ("a.jsonl", '"a"\n' + "[" * 9999 + '\n"z"', "line 2: .*not valid JSON"),
        ("a.jsonl", b'"a"\n{"text": "\xe9"}\n"z"', "line 2: .*0xE9"),
        ("a.json", '["a",\n\n{"text": ["b"]},\n"z"]', "line 3: .*a list"),
        ("a.csv", "text\na\nb, c\nz", "line 3: .*2 cells"),
        ("a.csv", b"text\na\n\xe9\nz", "line 3: .*0xE9"),
        ("a.tsv", 'text\na\n"b" c\nz', "line 3: .*raw-tsv"),
        ("a.txt", b"a\n\xe9\nz", "line 2: .*0xE9"),
        ("a.txt", b"a\n" + b"\xe9" * 300 + b"\nz", "line 2: .*0xE9"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_record_stops_the_run_unless_skipped(read, block_size, name, data, message):
    block_size(100)
    lines = name == "a.txt"
    with pytest.raises(FormatError, match=f"{name}', {message}"):
        read(name, data, lines=lines)
    assert read(name, data, lines=lines, skip_bad=True) == ["a", "z"]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.json", '["a",\n"b"', "line 2: .*cut short"),
        ("a.json", '["a",\n"b "c",\n"d "e"]', "line 2: .*not valid JSON"),
        ("a.json", '["a",\n]', "line 2: .*not valid JSON"),
        ("a.json", '["a"]\n["b"]', "line 2: .*after the end"),
        ("a.csv", 'text\n"a\nb\nc\n', "line 2: .*quotes"),
        ("a.csv", "id,body\n1,a\n", "line 1: .*'id', 'body'"),
        ("a.csv", "text,text\na,b\n", "two columns"),
        ("a.txt", b"a\n" * 200 + b"\xe9", "line 201: .*0xE9"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_fault_that_would_lose_good_text_cannot_be_skipped(read, block_size, name, data, message):
    block_size(100)
    with pytest.raises(FormatError, match=message):
        read(name, data, skip_bad=True)


@pytest.mark.parametrize(
    ("name", "form"), [("a.jsonl", '"%s"\n'), ("a.json", '["%s"]'), ("a.csv", "text\n%s\n")]
)
def test_a_record_past_the_limit_is_refused(read, block_size, monkeypatch, name, form):
    block_size(16)
    for module in "records", "json_records":
        monkeypatch.setattr(f"tokenry.corpus.readers.{module}.MAX_RECORD", 100)
    assert read(name, form % ("a" * 97)) == ["a" * 97]
    with pytest.raises(FormatError, match="longer than the limit"):
        read(name, form % ("a" * 101))


@settings(max_examples=100, suppress_health_check=list(HealthCheck), derandomize=True)
@given(
    texts=st.lists(st.text('"\\,[]{}\né'), max_size=5),
    indent=st.sampled_from([None, 0, 2]),
    size=st.integers(1, 40),
)
def test_an_array_is_divided_whatever_its_strings_hold(read, block_size, texts, indent, size):
    block_size(size)
    records = [{"before": [{"]": text}], "text": text} for text in texts]
    data = json.dumps(records, indent=indent, ensure_ascii=False)
    assert read("a.json", data) == texts
    if indent is not None:
        starts = [n for n, line in enumerate(data.split("\n")) if '"before"' in line]
        assert read("a.json", data, "line") == starts


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.csv", "a.parquet"])
def test_a_label_may_be_a_number(tmp_path, name):
    if name in FILES:
        (tmp_path / name).write_text(FILES[name], "utf-8")
    else:
        parquet.write_table(pa.Table.from_pylist(RECORDS), tmp_path / name)
    assert list(Corpus(tmp_path).labels("id")) == ["0", "1", "2", "3"]


def test_json_that_python_writes_is_read(read):
    data = json.dumps({"score": float("nan"), 'a"b': "x\ud83d"})
    assert read("a.jsonl", data, field='a"b') == ["x\ud83d"]


def test_other_dialects_are_read_when_named(read):
    assert read("a.csv", table(";"), format="semicolon-csv") == TEXTS
    assert read("a.tsv", 'id\ttext\n1\t"a\n2\tb"\n', format="raw-tsv") == ['"a', 'b"']


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string(), pa.dictionary("i4", "string")])
def test_parquet_is_read_by_column(read, kind):
    out = io.BytesIO()
    columns = {"id": range(5), "text": pa.array([*TEXTS, None], kind)}
    parquet.write_table(pa.table(columns), out, row_group_size=2)
    data = out.getvalue()
    assert read("a.Parquet", data, skip_bad=True) == TEXTS
    for field, message in ("text", "line 5: .*null"), ("id", "int64"), ("x", "'id', 'text'"):
        with pytest.raises(FormatError, match=message):
            read("a.parquet", data, field=field)
    with pytest.raises(FileError, match=r"a\.parquet"):
        read("a.parquet", data[:-9])
    for name, stored in ("a.parquet.gzip", data), ("a.parquet.gz", gzip.compress(data)):
        assert read(name, stored, field="Text", skip_bad=True) == TEXTS


@pytest.mark.parametrize("kind", [pa.string(), pa.dictionary("i4", "string")])
def test_a_text_that_parquet_stores_once_is_unpacked_a_block_at_a_time(tmp_path, kind):
    text = "word " * 10_000
    column = pa.DictionaryArray.from_arrays(pa.array([0] * 2000, "i4"), [text]).cast(kind)
    parquet.write_table(pa.table({"text": column}), tmp_path / "a.parquet")
    del column
    before, documents = pa.total_allocated_bytes(), 0
    for block in Corpus(tmp_path).read():
        assert set(block.texts) == {text}
        assert block.characters < 3 << 20
        assert pa.total_allocated_bytes() - before < 40 << 20  # of 100 MB
        documents += len(block.texts)
    assert documents == 2000


def test_json_that_holds_no_records_can_be_read_as_text(read):
    data = '{\n  "name": "left-pad"\n}\n'
    with pytest.raises(FormatError, match='input_format="text" reads the file as it is'):
        read("package.json", data)
    assert read("package.json", data, format="text") == [data]
