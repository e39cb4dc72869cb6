"""Documents in JSON: a record on each line, records that are indented, or an array of them."""

import codecs
import json
import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial, reduce
from itertools import chain, compress
from operator import itemgetter, or_
from typing import Any, Literal

import msgspec

from tokenry.corpus.items import MAX_RECORD, Block, RawBlock, RecordFault, Skipped
from tokenry.corpus.options import ChatReading, Reading
from tokenry.corpus.readers.chats import chat_of
from tokenry.corpus.readers.dividing import Divided, elements, sections
from tokenry.corpus.readers.json_fields import Fields, fields
from tokenry.corpus.readers.records import (
    TOO_LONG,
    BadRecord,
    Record,
    decoded,
    extended,
    text_of,
)
from tokenry.corpus.readers.slices import with_head
from tokenry.errors import Option
from tokenry.native.views import TextViews

Layout = Literal["lines", "indented", "array"]

_AS_TEXT = "; ", Option("input_format", "text"), " reads the file as it is"
_PARSE_ERRORS = (ValueError, RecursionError, msgspec.DecodeError)
_OPEN_LIST = re.compile(rb'(?:^|":)\s*\[$')
_OPENS_STRING = re.compile(rb'\s*+"')


class _Broken(RecordFault):
    """The fault of a record that is not JSON at all, unlike one that only lacks the field."""


def layout(head: bytes, format: str) -> Layout:
    """Tell from a file's first bytes how its records are laid out. Its name is a poor guide."""
    first, _, rest = head.lstrip().partition(b"\n")
    if not first.startswith((b"{", b"[")):
        return "lines"
    first, following = first.rstrip(), rest.lstrip(b"\r\n")[:1]
    # A line of JSON Lines that is cut short may end alike, but then a new record follows it.
    spans_lines = _OPEN_LIST.search(first[-100:]) or (
        first.endswith((b"{", b",", b":")) and following not in (b"{", b"")
    )
    if first.startswith(b"[") and (spans_lines or format == "json"):
        return "array"
    return "indented" if spans_lines else "lines"


def has_whole_record(head: bytes) -> bool:
    """Tell whether a whole first line of JSON Lines is there, which is all that `layout` needs."""
    first, line_end, _ = head.lstrip().partition(b"\n")
    return bool(line_end) and first[:1] + first.rstrip()[-1:] in (b"{}", b'""')


def read_json(
    name: str, blocks: Iterator[bytes], reading: Reading, format: str
) -> Iterator[RawBlock]:
    """Give the records of a whole JSON file, in whichever layout it has."""
    head, blocks = with_head(blocks, has_whole_record if format == "jsonl" else None)
    if (found := layout(head, format)) == "lines":
        yield from read_json_lines(name, blocks, reading)
        return
    for divided in (_array if found == "array" else _indented)(name, blocks):
        yield RawBlock(divided.used, partial(_parse_elements, name, divided, reading))


def read_json_lines(name: str, blocks: Iterator[bytes], reading: Reading) -> Iterator[RawBlock]:
    """Give the records of JSON that has one on each line."""
    held, line, ended = b"", 1, False
    while not ended:
        held, ended = extended(held, blocks)
        if b"\n" in held:
            records, lines, used, newlines = sections(held, line, None, final=False)
            divided = Divided(records, lines, used + 1, newlines + 1)  # with the last line's end
            held, line = _rest(name, held, line, divided)
            yield RawBlock(divided.used, partial(_parse_lines, name, divided, reading))
        elif len(held) > MAX_RECORD:
            raise BadRecord(Skipped(name, line, *TOO_LONG))
    if held:  # a last line with no end
        divided = sections(held, line, None, final=True)
        yield RawBlock(divided.used, partial(_parse_lines, name, divided, reading))


def _indented(name: str, blocks: Iterator[bytes]) -> Iterator[Divided]:
    """Give some records at a time, from a file where they follow one another, as jq writes them."""
    held, line, ended = b"", 1, False
    while not ended:
        held, ended = extended(held, blocks)
        divided = elements(held, line, in_array=False)
        held, line = _rest(name, held, line, divided)
        yield divided
    if held.strip():
        raise BadRecord(Skipped(name, line + _blank_lines(held), "the JSON is broken or cut short"))


def _rest(name: str, held: bytes, line: int, divided: Divided) -> tuple[bytes, int]:
    """Return what follows the records that were found in `held`, and the line on which it starts.

    This refuses a record past the limit, which can only be the first found or the one in the rest.
    """
    rest, line = held[divided.used :], line + divided.newlines
    if divided.used > MAX_RECORD and divided.lines and len(divided.records.utf8(0)) > MAX_RECORD:
        raise BadRecord(Skipped(name, divided.lines[0], *TOO_LONG))
    if len(rest) > MAX_RECORD:
        raise BadRecord(Skipped(name, line + _blank_lines(rest), *TOO_LONG))
    return rest, line


def _blank_lines(data: bytes) -> int:
    """Count the line ends in the white space at the start of the data."""
    return data.count(b"\n", 0, len(data) - len(data.lstrip()))


def _array(name: str, blocks: Iterator[bytes]) -> Iterator[Divided]:
    """Give some elements at a time, from a file that is one array."""
    held = b""  # read, but not yet given out; it starts on `line`
    while b"[" not in held:
        held += next(blocks)
    before, _, held = held.partition(b"[")
    line, ended, begun = 1 + before.count(b"\n"), False, False
    while True:
        divided = elements(held, line, in_array=True)
        records, used = divided.records, divided.used
        closed = bool(records) and held[used - 1 : used] != b","
        held, line = _rest(name, held, line, divided)
        if closed and not begun and len(records) == 1 and not records.utf8(0):  # an empty array
            break
        yield divided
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


def _parse_lines(name: str, divided: Divided, reading: Reading) -> Block:
    """Parse records that each have a line."""
    records, lines = divided.records, divided.lines
    advice = "each line must hold one record"

    def parse_odd(index: int) -> Record:
        if _is_last_of_list(records, index):
            return lines[index], RecordFault(f"the string is part of a record; {advice}")
        return _record(records.utf8(index), lines[index], reading, advice)

    texts, odd, strings = _fields(records, reading)
    if odd and strings:  # beside a broken line, a string may be a part of a record
        odd = sorted([*odd, *(index for index in strings if _is_last_of_list(records, index))])
    block = _block(name, texts, divided, {index: parse_odd(index) for index in odd})
    block.newlines = divided.newlines
    return block


def _fields(records: TextViews, reading: Reading) -> Fields:
    """Find the texts that need no Python objects. A chat does, so each is left as odd."""
    if isinstance(reading, ChatReading):
        return Fields(TextViews(), range(len(records)), ())
    return fields(records, reading.field)


def _is_last_of_list(lines: TextViews, index: int) -> bool:
    """Tell whether a line is the last string in a list that spans lines, and so no document."""
    if not _OPENS_STRING.match(lines.utf8(index)):
        return False
    if index + 1 < len(lines):
        return lines.utf8(index + 1).lstrip().startswith((b"]", b"}"))
    return index > 0 and lines.utf8(index - 1).rstrip().endswith((b'",', b"["))


def _parse_elements(name: str, divided: Divided, reading: Reading) -> Block:
    """Parse records that are in an array, or are indented.

    Broken JSON cannot be skipped here: a stray quote or bracket may have swallowed other records.
    """
    records, lines = divided.records, divided.lines

    def parse_odd(index: int) -> Record:
        line, text = _record(records.utf8(index), lines[index], reading, "the file is broken there")
        if isinstance(text, _Broken):
            raise BadRecord(Skipped(name, line, *text))
        if isinstance(text, RecordFault) and line == 1 and not isinstance(reading, ChatReading):
            return line, RecordFault(text.reason, text.advice + _AS_TEXT)  # as in a package.json
        return line, text

    texts, odd, _ = _fields(records, reading)
    return _block(name, texts, divided, {index: parse_odd(index) for index in odd})


def _block(name: str, texts: TextViews, divided: Divided, odd: dict[int, Record]) -> Block:
    """Make a block of the `texts` that `fields` found, and of the `odd` records, by their index."""
    if not odd:
        return Block(name, texts, divided.lines)
    usual = bytearray(b"\1") * len(divided.lines)
    for index in odd:
        usual[index] = 0
    texts, lines = texts.selected(bytes(usual)), list(compress(divided.lines, usual))
    rest = Block.of(name, odd.values())
    if not rest.lines:
        return Block(name, texts, lines, rest.skipped)
    records = zip(compress(range(len(usual)), usual), zip(lines, texts, strict=True), strict=True)
    return Block.of(name, map(itemgetter(1), sorted([*records, *odd.items()])))


@lru_cache(typed=True)
def _decoder(reading: Reading) -> Callable[[bytes], Any]:
    """Return a parser that gives a string, or an object whose `text` is the wanted field.

    It builds none of the record's other fields. For a chat, it gives what `chat_of` does.
    """
    if isinstance(reading, ChatReading):
        return lambda data: chat_of(msgspec.json.decode(data), reading.field)
    if re.search(r'["\\\x00-\x1f\ud800-\udfff]', reading.field):  # names that msgspec refuses
        return msgspec.json.Decoder(str).decode
    members = [("text", reduce(or_, reading.kinds))]
    record = msgspec.defstruct("Record", members, rename={"text": reading.field}, gc=False)
    return msgspec.json.Decoder(record | str).decode


def _record(data: bytes, line: int, reading: Reading, advice: str) -> Record:
    """Parse a record that `fields` has left out, and say what is wrong with it if anything is.

    msgspec takes a very long record, a label that is a number, and bad bytes in other fields. What
    it refuses goes to the standard parser, which also takes half of a surrogate pair.
    """
    try:
        value = _decoder(reading)(data)
        return line, getattr(value, "text", value)
    except _PARSE_ERRORS:
        at, text = decoded(data.removeprefix(codecs.BOM_UTF8), line)
    if isinstance(text, RecordFault):
        return at, _Broken(*text)
    try:
        record = json.loads(text)
        if isinstance(reading, ChatReading):
            return line, chat_of(record, reading.field)
        return line, text_of(record, reading)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", error)
        line += text.rstrip().count("\n", 0, getattr(error, "pos", 0))
        return line, _Broken(f"the record is not valid JSON ({cause}); {advice}")
