"""A field may lie inside others, and JSON gives what Python's own parser finds there."""

import json

import pyarrow as pa
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pyarrow import feather, parquet

from tokenry import FormatError
from tokenry.corpus import Corpus, Reading, documents

NESTED = [
    {"id": 1, "meta": {"page": {"text": "a"}, "text": "x"}},
    {"id": 2, "meta": None},
    {"id": 3, "meta": {"page": {"text": None}, "text": "y"}},
    {"id": 4, "meta": {"page": {"text": "é"}, "text": "z"}},
]
WRITERS = {
    "a.jsonl": lambda rows, path: path.write_text("\n".join(map(json.dumps, rows))),
    "a.json": lambda rows, path: path.write_text(json.dumps(rows).replace(', {"id', ',\n{"id')),
    "a.parquet": lambda rows, path: parquet.write_table(pa.Table.from_pylist(rows), path),
    "a.arrow": lambda rows, path: feather.write_feather(pa.Table.from_pylist(rows), path),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_path_leads_to_a_field_inside_others(tmp_path, name):
    WRITERS[name](NESTED, path := tmp_path / name)
    found = documents(path, Reading(field="meta.page.text", skip_bad=True))
    assert [(each.text, each.line) for each in found] == [("a", 1), ("é", 4)]
    with pytest.raises(FormatError, match=r"line 2: .*'meta\.page\.text'"):
        list(documents(path, Reading(field="meta.page.text")))
    with pytest.raises(FormatError, match=r"no field 'meta\.body'.*'meta\.text'"):
        list(documents(path, Reading(field="meta.body")))


@pytest.mark.parametrize("name", WRITERS)
def test_a_name_with_a_dot_comes_before_a_path(tmp_path, name):
    WRITERS[name]([{"a": {"b": "inside"}, "a.b": "whole"}], path := tmp_path / name)
    assert [each.text for each in documents(path, Reading(field="a.b"))] == ["whole"]


@pytest.mark.parametrize("name", WRITERS)
def test_a_label_may_lie_inside_another_field(tmp_path, name):
    WRITERS[name]([{"meta": {"year": 1999}}], path := tmp_path / name)
    assert list(Corpus(path).labels("meta.year")) == ["1999"]


VALUES = [
    *(b'"a"', b'""', '"é😀"'.encode(), rb'"\u00e9\n\"\\\/\u0000"', rb'"\ud83d\ude00"'),
    *(rb'"\ud83d"', rb'"\x"', b'"\t"', b'"\xc3"', b'"\xed\xa0\x80"', b'"\xf4\x90\x80\x80"'),
    *(b'"\xc0\x80"', b'"open', b"null", b"1e999", b"01", b"NaN", b"[1,]", b'{"text": "in"}'),
]
KEYS = [b'"text"', b'"text"', rb'"te\u0078t"', b'"texts"']


@settings(max_examples=500, derandomize=True, suppress_health_check=list(HealthCheck))
@given(
    st.lists(
        st.lists(st.tuples(st.sampled_from(KEYS), st.sampled_from(VALUES)), max_size=2), max_size=5
    )
)
def test_json_gives_what_the_standard_parser_does(read, records):
    lines, expected = [b'{"text": "first"}'], ["first"]
    for members in records:
        if any(
            key == b'"texts"' and not (value.isascii() and b"\t" not in value)
            for key, value in members
        ):
            continue  # bad bytes in a field that is not read do no harm
        lines.append(line := b"{%s}" % b", ".join(map(b": ".join, members)))
        try:
            text = json.loads(line.decode()).get("text")
        except ValueError:
            continue
        expected += [text] if isinstance(text, str) else []
    assert read("a.jsonl", b"\n".join(lines), skip_bad=True) == expected


@pytest.mark.parametrize("number", ["NaN", "Infinity", "-Infinity", "1E+5", "nan", "-NaN", "inf"])
def test_only_pythons_words_for_numbers_are_taken(read, number):
    record = f'{{"scores": [{number}], "text": "a", "last": {number}}}'
    expected = [] if number in ("nan", "-NaN", "inf") else ["a"]
    assert read("a.jsonl", record, skip_bad=True) == expected


def test_bad_bytes_in_another_field_do_no_harm(read):
    assert read("a.jsonl", b'{"url": "\xe9", "text": "a"}\n{"text": "b"}\n') == ["a", "b"]


def test_two_records_on_a_line_are_a_fault(read):
    with pytest.raises(FormatError, match=r"line 1: .*each line must hold one"):
        read("a.jsonl", '{"text": "a"} {"text": "b"}\n')
