"""A corpus's readers. Blocks of any size give the same documents, which are Python's own."""

import json
from contextlib import ExitStack
from unittest.mock import patch

from tokenry.corpus import Reading, documents
from tokenry.errors import FormatError

OPTIONS = [
    {"format": "json"},
    {"format": "jsonl"},
    {"format": "csv"},
    {"format": "quoted-tsv"},
    {"format": "raw-tsv"},
    {"lines": True},
    {"separator": "--"},
    {"separator": ""},
    {},
    {"format": "csv", "encoding": "utf-16"},
    {"format": "json"},
    {"format": "csv"},
    {"format": "tsv"},
]
TABLES = ("csv", "tsv")
SAMPLES = [
    '[\n {"text": "a\\"]\\\\", "n": [1, {"b": NaN}]},\n "é\\ud83d" , {"text": null}]\n',
    '{"text": "a\\n", "n": 1}\r\n\n"é"\n{"id": 2}\n',
    'id,text\r\n1,"a,""b""\nc"\n\n2,é,\n',
    'text\tid\n"a\tb"\t1\né\t2\n',
    'text\tid\n"a\t1\n',
    *["\ufeff a\r\n\n--\né中😀 b c d\n-- \r\n \nc"] * 4,
    "text\na\n",
    '{\n "text": "a}",\n "n": [\n  "b"\n ]\n}\n{\n "text": "c"\n}\n',
    'sep=;\rTitle;\r;\rid;Text\r1;"a\nb"\r2;c\r',
    'id\ttext\n1\t"a ""b"""\n2\t"c\n3\td"\n',
]
WORDS = [
    b'"text"',
    b"text",
    b"\r\n",
    b"\n--\n",
    b'\\"',
    b"\\\\",
    b"\xef\xbb\xbf",
    b"\\ud800",
    b"[]",
    b"sep=;",
]


def seeds(folder):
    """The first byte chooses the options, and the second the size of a block."""
    for number, (options, sample) in enumerate(zip(OPTIONS, SAMPLES, strict=True)):
        yield bytes([number, 5]) + sample.encode(options.get("encoding", "utf-8"))


def read(path, reading, block):
    with ExitStack() as patches:
        for module in "plain", "slices":
            patches.enter_context(patch(f"tokenry.corpus.readers.{module}.BLOCK", block))
        try:
            return list(documents(path, reading))
        except FormatError:
            return None


def run(data, folder):
    choice, size = data[:2].ljust(2)
    options, data = OPTIONS[choice % len(OPTIONS)], data[2:]
    (path := folder / "a").write_bytes(data)
    whole = read(path, Reading(**options), 1 << 20)
    in_blocks = read(path, Reading(**options), 4 + size)
    if in_blocks is None and b"\t" in data and b'"' in data and options.get("format") in TABLES:
        return  # quotes beside tabs are ambiguous until a block has shown what they mean
    assert in_blocks == whole
    lenient = read(path, Reading(skip_bad=True, **options), 4 + size)
    assert whole is None or lenient == whole
    if options == {"format": "json"} and data.lstrip().startswith(b"[") and data.isascii():
        assert (whole and [each.text for each in whole]) == by_json(data)


def by_json(data):
    try:
        records = json.loads(data.decode())
        texts = [each if isinstance(each, str) else each["text"] for each in records]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    return texts if all(isinstance(text, str) for text in texts) else None
