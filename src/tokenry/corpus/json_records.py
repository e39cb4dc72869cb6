"""Documents in JSON Lines, or in one JSON array."""

import codecs
import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, reduce
from itertools import chain, repeat
from operator import or_
from typing import Any

import msgspec

from tokenry.corpus.dividing import elements
from tokenry.corpus.items import MAX_RECORD, Block, Reading, Skipped
from tokenry.corpus.records import (
    TOO_LONG,
    BadRecord,
    Record,
    decoded,
    extended,
    text_of,
    whole_lines,
)

_FAULTS = (ValueError, RecursionError, msgspec.DecodeError)


class _Broken(ValueError):
    """A record is not JSON at all."""


def read_json_lines(name: str, blocks: Iterator[bytes], reading: Reading) -> Iterator[Block]:
    for first, records in whole_lines(name, blocks):
        lines = range(first, first + len(records))
        block = _regular(name, records, lines, reading) or Block.of(
            name,
            (
                _record(data, line, reading, "each line must hold one record")
                for data, line in zip(records, lines, strict=True)
                if not data.isspace()
            ),
        )
        block.newlines = len(records)
        yield block


def read_json(name: str, blocks: Iterator[bytes], reading: Reading) -> Iterator[Block]:
    """Many corpora name their JSON Lines files .json."""
    first = next(blocks)
    if not is_array(first):
        yield from read_json_lines(name, chain([first], blocks), reading)
        return
    for records, lines in _array(name, first, blocks):
        yield _regular(name, records, lines, reading) or Block.of(
            name, map(_element, repeat(name), records, lines, repeat(reading))
        )


def is_array(head: bytes) -> bool:
    return head.lstrip().startswith(b"[")


def _array(
    name: str, first: bytes, blocks: Iterator[bytes]
) -> Iterator[tuple[list[bytes], Sequence[int]]]:
    """Some elements at a time, with their lines. `held` starts on `line`."""
    before, _, held = first.partition(b"[")
    line, ended, begun = 1 + before.count(b"\n"), False, False
    while True:
        records, lines, used, newlines = elements(held, line)
        closed = bool(records) and held[used - 1 : used] != b","
        held, line = held[used:], line + newlines
        if not begun and records == [b""] and held.startswith(b"]"):  # an empty array
            break
        if max(map(len, [held, *records[:1]])) > MAX_RECORD:
            raise BadRecord(Skipped(name, lines[0] if records else line, TOO_LONG))
        yield records, lines
        if closed:
            break
        if ended:
            line += held.count(b"\n", 0, len(held) - len(held.lstrip()))
            raise BadRecord(Skipped(name, line, "the JSON array is broken or cut short"))
        begun |= bool(records)
        held, ended = extended(held, blocks)
    for rest in chain([held[1:]], blocks):
        line += rest.count(b"\n", 0, len(rest) - len(rest.lstrip()))
        if rest.strip():
            raise BadRecord(Skipped(name, line, "there is more after the end of the JSON array"))


def _element(name: str, data: bytes, line: int, reading: Reading) -> Record:
    """A broken one cannot be skipped: a stray quote or bracket in it may have swallowed others."""
    at, text = _record(data, line, reading, "the array is broken there")
    if isinstance(text, _Broken):
        raise BadRecord(Skipped(name, at, str(text)))
    return at, text


def _regular(
    name: str, records: list[bytes], lines: Sequence[int], reading: Reading
) -> Block | None:
    """If nothing is odd about any record, no Python code runs for each."""
    try:
        values = list(map(_decoder(reading), records))
    except _FAULTS:
        return None
    return Block(name, list(map(getattr, values, repeat("text"), values)), lines)


@lru_cache
def _decoder(reading: Reading) -> Callable[[bytes], Any]:
    """It gives a string, or an object with the field as `text`, and builds none of the others."""
    if re.search(r'["\\\x00-\x1f\ud800-\udfff]', reading.field):  # names that msgspec refuses
        return msgspec.json.Decoder(str).decode
    fields = [("text", reduce(or_, reading.kinds))]
    record = msgspec.defstruct("Record", fields, rename={"text": reading.field}, gc=False)
    return msgspec.json.Decoder(record | str).decode


def _record(data: bytes, line: int, reading: Reading, advice: str) -> Record:
    """The standard parser also takes what Python writes (NaN) and half of a surrogate pair."""
    try:
        value = _decoder(reading)(data)
        return line, getattr(value, "text", value)
    except _FAULTS:
        at, text = decoded(data.removeprefix(codecs.BOM_UTF8), line)
    if isinstance(text, ValueError):
        return at, _Broken(text)
    try:
        return line, text_of(json.loads(text), reading)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", error)
        line += text.rstrip().count("\n", 0, getattr(error, "pos", 0))
        return line, _Broken(f"the record is not valid JSON ({cause}); {advice}")
