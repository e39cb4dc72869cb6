"""Documents in JSON: a record on each line, records that are indented, or an array of them."""

import codecs
import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, reduce
from itertools import chain, repeat
from operator import or_
from typing import Any, Literal

import msgspec

from tokenry.corpus.items import MAX_RECORD, Block, RecordFault, Skipped
from tokenry.corpus.options import Reading
from tokenry.corpus.readers.dividing import elements
from tokenry.corpus.readers.records import (
    TOO_LONG,
    BadRecord,
    Record,
    decoded,
    extended,
    text_of,
    whole_lines,
)
from tokenry.corpus.readers.slices import with_head

Layout = Literal["lines", "indented", "array"]
Records = tuple[list[bytes], Sequence[int]]  # with the line on which each starts

_PARSE_ERRORS = (ValueError, RecursionError, msgspec.DecodeError)
_OPEN_LIST = re.compile(rb'(?:^|":)\s*\[$')
_OPENS_STRING = re.compile(rb'\s*+"')
_FIRST_LINES = re.compile(rb"\s*+([{\[][^\n]*+)[\r\n]*+(.?)")  # and the next line's first byte


class _Broken(RecordFault):
    """The fault of a record that is not JSON at all, unlike one that only lacks the field."""


def layout(head: bytes, format: str) -> Layout:
    """Tell from a file's first bytes how its records are laid out. Its name is a poor guide."""
    found = _FIRST_LINES.match(head)
    first, following = (found[1].rstrip(), found[2]) if found else (b"", b"")
    # A line of JSON Lines that is cut short may end alike, but then a new record follows it.
    spans_lines = _OPEN_LIST.search(first[-100:]) or (
        first.endswith((b"{", b",", b":")) and following not in (b"{", b"")
    )
    if first.startswith(b"[") and (spans_lines or format == "json"):
        return "array"
    return "indented" if spans_lines else "lines"


def read_json(name: str, blocks: Iterator[bytes], reading: Reading, format: str) -> Iterator[Block]:
    """Give the documents of a whole JSON file, in whichever layout it has."""
    head, blocks = with_head(blocks)
    if (found := layout(head, format)) == "lines":
        yield from read_json_lines(name, blocks, reading)
        return
    for records, lines in (_array if found == "array" else _indented)(name, blocks):
        yield _parse_all(name, records, lines, reading) or Block.of(
            name, map(_element, repeat(name), records, lines, repeat(reading))
        )


def read_json_lines(name: str, blocks: Iterator[bytes], reading: Reading) -> Iterator[Block]:
    """Give the documents of JSON that has a record on each line."""
    for first, records in whole_lines(name, blocks):
        lines = range(first, first + len(records))
        block = _parse_all(name, records, lines, reading) or Block.of(
            name, _parse_each_line(records, first, reading)
        )
        block.newlines = len(records)
        yield block


def _parse_each_line(records: list[bytes], first: int, reading: Reading) -> Iterator[Record]:
    """Parse lines one by one, for a block in which some line is blank or bad."""
    advice = "each line must hold one record"
    for index, data in enumerate(records):
        if _is_last_of_list(records, index):
            yield first + index, RecordFault(f"the string is part of a record; {advice}")
        elif not data.isspace():
            yield _record(data, first + index, reading, advice)


def _is_last_of_list(lines: list[bytes], index: int) -> bool:
    """Tell whether a line is the last string in a list that spans lines, and so no document."""
    if not _OPENS_STRING.match(lines[index]):
        return False
    if index + 1 < len(lines):
        return lines[index + 1].lstrip().startswith((b"]", b"}"))
    return index > 0 and lines[index - 1].rstrip().endswith((b'",', b"["))


def _indented(name: str, blocks: Iterator[bytes]) -> Iterator[Records]:
    """Give some records at a time, from a file where they follow one another, as jq writes them."""
    held, line, ended = b"", 1, False
    while not ended:
        held, ended = extended(held, blocks)
        records, lines, used, newlines = elements(held, line, in_array=False)
        held, line = held[used:], line + newlines
        _refuse_long(name, (records, lines), held, line)
        yield records, lines
    if held.strip():
        raise BadRecord(Skipped(name, line + _blank_lines(held), "the JSON is broken or cut short"))


def _refuse_long(name: str, found: Records, held: bytes, line: int) -> None:
    """Refuse a record past the limit, which can only be the first found or the one `held`."""
    records, lines = found
    if max(map(len, [held, *records[:1]])) > MAX_RECORD:
        raise BadRecord(Skipped(name, lines[0] if records else line, *TOO_LONG))


def _blank_lines(data: bytes) -> int:
    """Count the line ends in the white space at the start of the data."""
    return data.count(b"\n", 0, len(data) - len(data.lstrip()))


def _array(name: str, blocks: Iterator[bytes]) -> Iterator[Records]:
    """Give some elements at a time, from a file that is one array."""
    held = b""  # read, but not yet given out; it starts on `line`
    while b"[" not in held:
        held += next(blocks)
    before, _, held = held.partition(b"[")
    line, ended, begun = 1 + before.count(b"\n"), False, False
    while True:
        records, lines, used, newlines = elements(held, line, in_array=True)
        closed = bool(records) and held[used - 1 : used] != b","
        held, line = held[used:], line + newlines
        if not begun and records == [b""] and held.startswith(b"]"):  # an empty array
            break
        _refuse_long(name, (records, lines), held, line)
        yield records, lines
        if closed:
            break
        if ended:
            line += _blank_lines(held)
            raise BadRecord(Skipped(name, line, "the JSON array is broken or cut short"))
        begun |= bool(records)
        held, ended = extended(held, blocks)
    for rest in chain([held[1:]], blocks):
        line += _blank_lines(rest)
        if rest.strip():
            raise BadRecord(Skipped(name, line, "there is more after the end of the JSON array"))


def _element(name: str, data: bytes, line: int, reading: Reading) -> Record:
    """Parse one record of an array, or one that is indented.

    Broken JSON cannot be skipped here: a stray quote or bracket may have swallowed other records.
    """
    at, text = _record(data, line, reading, "the file is broken there")
    if isinstance(text, _Broken):
        raise BadRecord(Skipped(name, at, *text))
    return at, text


def _parse_all(
    name: str, records: list[bytes], lines: Sequence[int], reading: Reading
) -> Block | None:
    """Parse a block with no Python code for each record. Return None if any record is odd."""
    try:
        values = list(map(_decoder(reading), records))
    except _PARSE_ERRORS:
        return None
    # For each value this is `getattr(value, "text", value)`, since a record may be a bare string.
    return Block(name, list(map(getattr, values, repeat("text"), values)), lines)


@lru_cache
def _decoder(reading: Reading) -> Callable[[bytes], Any]:
    """Return a parser that gives a string, or an object whose `text` is the wanted field.

    It builds none of the record's other fields.
    """
    if re.search(r'["\\\x00-\x1f\ud800-\udfff]', reading.field):  # names that msgspec refuses
        return msgspec.json.Decoder(str).decode
    fields = [("text", reduce(or_, reading.kinds))]
    record = msgspec.defstruct("Record", fields, rename={"text": reading.field}, gc=False)
    return msgspec.json.Decoder(record | str).decode


def _record(data: bytes, line: int, reading: Reading, advice: str) -> Record:
    """Parse one record, and say what is wrong with it if anything is.

    What msgspec refuses goes to the standard parser, which also takes NaN, as Python writes it, and
    half of a surrogate pair.
    """
    try:
        value = _decoder(reading)(data)
        return line, getattr(value, "text", value)
    except _PARSE_ERRORS:
        at, text = decoded(data.removeprefix(codecs.BOM_UTF8), line)
    if isinstance(text, RecordFault):
        return at, _Broken(*text)
    try:
        return line, text_of(json.loads(text), reading)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", error)
        line += text.rstrip().count("\n", 0, getattr(error, "pos", 0))
        return line, _Broken(f"the record is not valid JSON ({cause}); {advice}")
