"""A record that is a chat becomes the same document, whatever its format."""

import gzip
import json

import datasets
import pandas
import pyarrow as pa
import pytest
from pyarrow import feather, parquet

from tests.fixtures.chats import json_lines, records, turns
from tokenry import ArgumentTypeError, FormatError
from tokenry.corpus import documents
from tokenry.corpus.options import ChatReading, Reading

HI = turns("Hi", "Hello")
TOOLS = [{"name": "now"}]


def table(rows):
    return pa.Table.from_struct_array(pa.array(rows))  # with the columns of every row


WRITERS = {
    "a.jsonl": lambda rows, path: path.write_text(json_lines(rows)),
    "a.jsonl.gz": lambda rows, path: path.write_bytes(gzip.compress(json_lines(rows).encode())),
    "unnamed": lambda rows, path: path.write_text(json_lines(rows), "utf-8-sig", newline="\r\n"),
    "a.json": lambda rows, path: path.write_text(json.dumps(rows, indent=2)),
    "a.parquet": lambda rows, path: parquet.write_table(table(rows), path, row_group_size=7),
    "a.arrow": lambda rows, path: feather.write_feather(table(rows), path),
}


def read(source, **options):
    return [json.loads(each.text) for each in documents(source, ChatReading(**options))]


def without_ids(rows):
    return [{key: value for key, value in row.items() if key != "id"} for row in rows]


@pytest.fixture(params=WRITERS)
def written(request, tmp_path):
    def write(rows):
        WRITERS[request.param](rows, tmp_path / request.param)
        return tmp_path / request.param

    return write


def test_each_chat_has_its_own_tools_and_no_other_field(written):
    assert read(written(records(30))) == without_ids(records(30))


def test_the_other_shapes_are_passed_on(written):
    rows = [
        {"conversations": [{"from": "human", "value": "Hi"}], "tools": json.dumps(TOOLS)},
        {"conversations": [{"from": "human", "value": "Hi"}], "system": "Be brief."},
        {"prompt": "Hi", "completion": "Hello", "chat_template_kwargs": {"thinking": False}},
    ]
    assert read(written(rows)) == rows


@pytest.mark.parametrize(
    ("row", "field"),
    [
        ({"dialog": HI, "prompt": "Hi", "completion": "no", "tools": TOOLS}, "dialog"),
        ({"a": {"b": HI}, "tools": TOOLS}, "a.b"),
        ({"body": {"messages": HI, "tools": TOOLS}}, "body"),
        ({"text": HI, "tools": TOOLS}, "text"),
        ({"messages": json.dumps(HI), "tools": TOOLS}, "text"),
    ],
)
def test_a_chat_may_lie_in_any_field(written, row, field):
    assert read(written([row]), field=field) == [{"messages": HI, "tools": TOOLS}]


def test_a_record_without_a_chat_is_bad(written):
    path = written([{"messages": HI}, {"messages": None, "other": 1}, {"messages": HI}])
    with pytest.raises(FormatError, match=r"line \d+: there is no field 'messages'.*skip_bad"):
        read(path)
    assert read(path, skip_bad=True) == [{"messages": HI}] * 2
    with pytest.raises(FormatError, match=r"no field 'dialog'.*'messages") as caught:
        read(path, field="dialog")
    assert "chat=True" not in str(caught.value)


@pytest.mark.parametrize("row", [{"messages": HI}, {"dialog": HI}, {"text": HI}])
def test_reading_chats_as_text_advises_the_option(written, row):
    path = written([row])
    is_recognised = path.suffix or "messages" in row
    with pytest.raises(FormatError, match="chat=True"):
        list(documents(path, Reading(format=None if is_recognised else "jsonl")))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('"Hi"', "is text, not a chat"),
        ('{"messages": [', "not valid JSON"),
        (json.dumps(HI[0]), "one message"),
        (json.dumps([{"messages": HI}]), 'input_format="json"'),
    ],
)
def test_a_line_that_is_no_chat_says_what_it_is(tmp_path, line, message):
    (path := tmp_path / "a.jsonl").write_text(f"{json.dumps(HI)}\n{line}\n")
    with pytest.raises(FormatError, match=f"line 2: .*{message}"):
        read(path)
    assert read(path, skip_bad=True) == [{"messages": HI}]


def test_what_only_pythons_parser_takes_is_read(tmp_path):
    rows = [{"messages": turns("\ud83d"), "score": float("nan")}]
    (path := tmp_path / "a.jsonl").write_text(json.dumps(rows[0]))
    assert read(path) == read(rows) == [{"messages": turns("\ud83d")}]


def test_arrows_other_types_become_json(tmp_path):
    content = pa.array([b"caf\xc3\xa9", b"\xe9"])
    arguments = pa.array([[("a", 1)], []], pa.map_(pa.string(), pa.int8()))
    role = pa.array(["user"] * 2).dictionary_encode()
    messages = pa.StructArray.from_arrays([role, content, arguments], ["role", "content", "x"])
    columns = {
        "messages": pa.LargeListArray.from_arrays([0, 1, 2], messages),
        "tools": pa.array(['[{"default": null}]'] * 2, pa.json_()),
    }
    parquet.write_table(pa.table(columns), path := tmp_path / "a.parquet")
    message = {"role": "user", "content": "café", "x": {"a": 1}}
    assert read(path, skip_bad=True) == [{"messages": [message], "tools": [{"default": None}]}]
    with pytest.raises(FormatError, match=r"line 2: .*not UTF-8"):
        read(path)


def test_a_table_of_text_is_refused(tmp_path):
    (path := tmp_path / "a.csv").write_text("prompt,completion\na,b\n")
    with pytest.raises(FormatError, match="read as csv, and chats only from JSON"):
        read(path)


def test_records_may_be_in_memory():
    rows = [{"messages": HI, "image": object()}]
    column = table([{"messages": HI}])["messages"]
    dataset = datasets.Dataset.from_list([{"messages": HI}])
    for source in rows, iter(rows), [HI], [json.dumps(HI)], column, column.to_pandas(), dataset:
        assert read(source) == [{"messages": HI}]
    with pytest.raises(FormatError, match="line 1: the record is one message"):
        read(HI)
    with pytest.raises(ArgumentTypeError, match="JSON could hold"):
        read([turns(object())])
    with pytest.raises(ArgumentTypeError, match="rows as dicts"):
        read(pandas.DataFrame(rows))


def test_a_field_that_holds_only_the_answer_keeps_its_prompt(written):
    rows = [{"prompt": HI[:1], "chosen": HI[1:], "rejected": HI[1:]}]
    assert read(written(rows), field="chosen") == [{"prompt": HI[:1], "completion": HI[1:]}]
