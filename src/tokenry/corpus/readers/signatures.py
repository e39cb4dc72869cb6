"""Recognising, by its first bytes, a file that would be misread, so as to say what it is."""

import codecs
import re
from typing import Any

import msgspec

from tokenry.corpus.items import RecordFault
from tokenry.corpus.options import Reading
from tokenry.corpus.readers.records import is_chat, or_use_chat, value_of
from tokenry.corpus.sources.naming import naming
from tokenry.errors import Option

_EXPORT = "save its table as CSV, or its text as plain text"
_UNPACK = "unpack it first"
# Each row has a pattern for a file's first bytes, what the file then is, and what to do or which
# option to give. No pattern matches ordinary text.
_SIGNATURES: list[tuple[bytes, str, str | Option]] = [
    (rb"\x1f\x8b\x08", "compressed with gzip", f"end its name with .gz, or {_UNPACK}"),
    (rb"\(\xb5/\xfd|P\*M\x18", "compressed with zstd", f"end its name with .zst, or {_UNPACK}"),
    (rb"\xfd7zXZ\0", "compressed with xz", f"end its name with .xz, or {_UNPACK}"),
    (rb"BZh[1-9]1AY&SY", "compressed with bzip2", f"end its name with .bz2, or {_UNPACK}"),
    (rb'\x04"M\x18', "compressed with LZ4", _UNPACK),
    (rb"\xff\x06\0\0sNaPpY", "compressed with Snappy", _UNPACK),
    (rb"PK\x03\x04.*?xl/(?:work|_rels)", "an Excel workbook (.xlsx)", "save the sheet as CSV"),
    (rb"PK\x03\x04.*?word/(?:document|_rels)", "a Word document (.docx)", _EXPORT),
    (rb"PK\x03\x04.{26}mimetype", "an OpenDocument file or an e-book", _EXPORT),
    (rb"PK\x03\x04", "a ZIP archive, or an Office file such as an Excel .xlsx", _UNPACK),
    (rb"\xd0\xcf\x11\xe0", "an Excel or Word file (.xls, .doc)", _EXPORT),
    (rb"%PDF-\d\.\d\s+(?:%|\d+ 0 obj)", "a PDF document", "extract its text first"),
    (rb"PAR1\x15", "Parquet", Option("input_format", "parquet")),
    (rb"ARROW1\0|\xff\xff\xff\xff..\0\0", "an Arrow file", Option("input_format", "arrow")),
    (rb"SQLite format 3\0", "an SQLite database", _EXPORT),
    (rb"\x93NUMPY", "a NumPy array", "leave it out"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a..[\x80-\xff]", "an image", "leave it out"),
    (
        rb"version https://git-lfs\.github\.com/spec/v1\r?\noid ",
        "a Git LFS pointer, and not the data",
        "run git lfs pull",
    ),
    # A file in another encoding has been turned into UTF-8 by now, if that encoding was named.
    (rb"\xff\xfe\0\0|\0\0\xfe\xff", "UTF-32", Option("encoding", "utf-32")),
    (rb"\xff\xfe", "UTF-16 (it starts with byte 0xFF)", Option("encoding", "utf-16")),
    (rb"\xfe\xff", "UTF-16 (it starts with byte 0xFE)", Option("encoding", "utf-16")),
    (rb"(?:[\t\n\r -~]\0){8}", "UTF-16 with no byte-order mark", Option("encoding", "utf-16-le")),
    (rb"(?:\0[\t\n\r -~]){8}", "UTF-16 with no byte-order mark", Option("encoding", "utf-16-be")),
]
_ANY_SIGNATURE = re.compile(b"|".join(b"(%s)" % row[0] for row in _SIGNATURES), re.DOTALL)
_OBJECT_LINES = re.compile(rb"\s*+(\{.*)(?:\s*+(.+))?")


def other_file_type(head: bytes, format: str | None) -> RecordFault | None:
    """Return a fault that says what a file with these first bytes is, unless it is UTF-8 text.

    If the user gave "text" as the `format`, anything that is valid UTF-8 passes.
    """
    found = _ANY_SIGNATURE.match(head)
    if not (found and found.lastindex) or (format == "text" and _is_utf8(head)):
        return None
    _, what, advice = _SIGNATURES[found.lastindex - 1]
    verb = "give " if isinstance(advice, Option) else ""
    return RecordFault(f"the file is {what}", (f"; {verb}", advice))


def _is_utf8(head: bytes) -> bool:
    try:
        codecs.getincrementaldecoder("utf-8")().decode(head)  # which may end inside a character
    except UnicodeDecodeError:
        return False
    return True


def unnamed_records(
    name: str, head: bytes, reading: Reading, *, is_pipe: bool
) -> RecordFault | None:
    """Return a fault if a file starts like JSON Lines, but would be read as plain text.

    That happens when neither its name nor an option gives the format. Users seldom mean to tokenize
    the JSON itself, unless the file is a .txt, or a single object is piped.
    """
    found = None if reading.format else _OBJECT_LINES.match(head)
    if not found or (naming(name).format == "text" and reading.field == "text"):
        return None
    records = [_object(line) for line in found.groups() if line]
    if len(records) <= is_pipe:
        return None
    as_text = Option("input_format", "text"), " to read the JSON itself"
    if all(isinstance(value_of(record, reading.field), str) for record in records):
        reason = f"the lines are JSON records with the field {reading.field!r}"
        advice = "; give ", Option("input_format", "jsonl"), " to read that field, or ", *as_text
        return RecordFault(reason, advice)
    if all(map(is_chat, records)):
        return or_use_chat(RecordFault("the lines are chats in JSON", ("; give ", *as_text)), True)
    return None


def _object(line: bytes) -> dict[str, Any]:
    """Return the JSON object on a line, or an empty one if it holds none."""
    try:
        record = msgspec.json.decode(line)
    except (ValueError, RecursionError, msgspec.DecodeError):
        return {}
    return record if isinstance(record, dict) else {}
