"""Documents in JSON Lines, or in one JSON array."""

import codecs
import json
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import chain
from operator import attrgetter
from typing import Any

import msgspec

from tokenry.corpus.items import MAX_RECORD, Block, Reading, Skipped
from tokenry.corpus.records import (
    TOO_LONG,
    BadRecord,
    Record,
    decoded,
    in_blocks,
    text_of,
    whole_lines,
)

_NOT_SPACE = re.compile(r"[^ \t\r\n]")


def read_json_lines(name: str, blocks: Iterator[bytes], reading: Reading) -> Iterator[Block]:
    decode = _decoder(reading.field)
    for first, lines in whole_lines(name, blocks):
        try:
            texts = list(map(attrgetter("text"), map(decode, lines)))
            block = Block(name, texts, range(first, first + len(lines)))
        except (ValueError, RecursionError, msgspec.DecodeError):
            filled = (pair for pair in enumerate(lines, first) if not pair[1].isspace())
            block = Block.of(name, (_record(data, line, reading.field) for line, data in filled))
        block.newlines = len(lines)
        yield block


@lru_cache
def _decoder(field: str) -> Callable[[bytes], Any]:
    """It builds no object for the other fields."""
    if re.search(r'["\\\x00-\x1f]', field):  # msgspec takes no such name, so every line goes slowly
        return msgspec.json.Decoder(None).decode
    record = msgspec.defstruct("Record", [("text", str)], rename={"text": field}, gc=False)
    return msgspec.json.Decoder(record).decode


def _record(data: bytes, line: int, field: str) -> Record:
    """The standard parser also takes what Python writes (NaN) and half of a surrogate pair."""
    try:
        return line, _decoder(field)(data).text
    except (ValueError, RecursionError, AttributeError, msgspec.DecodeError):
        _, text = decoded(data.removeprefix(codecs.BOM_UTF8), line)
    try:
        return line, text_of(json.loads(text), field) if isinstance(text, str) else text
    except (ValueError, RecursionError) as error:
        return line, ValueError(f"{_not_json(error)}; each line must hold one record")


def _not_json(error: Exception) -> str:
    return f"the record is not valid JSON ({getattr(error, 'msg', error)})"


def read_json(name: str, blocks: Iterator[bytes], reading: Reading) -> Iterator[Block]:
    """Many corpora name their JSON Lines files .json."""
    first = next(blocks)
    blocks = chain([first], blocks)
    if not is_array(first):
        return read_json_lines(name, blocks, reading)
    values = _Array(name, blocks).values()
    return in_blocks(name, ((line, text_of(value, reading.field)) for line, value in values))


def is_array(head: bytes) -> bool:
    return head.lstrip().startswith(b"[")


class _Array:
    """Reads an array a value at a time. `text[position]` is on line `line`."""

    def __init__(self, name: str, blocks: Iterator[bytes]) -> None:
        self.name, self.parts = name, codecs.iterdecode(blocks, "utf-8")
        self.text, self.position, self.line = "", 0, 1
        self.parse = json.JSONDecoder().raw_decode

    def values(self) -> Iterator[tuple[int, object]]:
        self.expect("[")
        if self.peek() != "]":
            yield self.value()
            while self.peek() == ",":
                self.position += 1
                yield self.value()
        self.expect("]")
        if self.peek():
            raise self.fault("there is more after the end of the JSON array")

    def expect(self, mark: str) -> None:
        if self.peek() != mark:
            raise self.fault(f"the JSON array is broken or cut short (expected ',' or {mark!r})")
        self.position += 1

    def peek(self) -> str:
        """The next character that is not a space, or none at the end of the file."""
        while not (found := _NOT_SPACE.search(self.text, self.position)):
            self.advance(len(self.text))
            if not self.fill():
                return ""
        self.advance(found.start())
        return found[0]

    def value(self) -> tuple[int, object]:
        self.peek()
        while True:
            try:
                value, end = self.parse(self.text, self.position)
            except (ValueError, RecursionError) as error:
                at = getattr(error, "pos", self.position)
                cut_short = len(self.text) - at < 16 or "Unterminated" in str(error)
                if cut_short and self.fill():
                    continue
                self.advance(at)
                raise self.fault(_not_json(error)) from None
            if end < len(self.text) or not self.fill():  # a number may go on
                line = self.line
                self.advance(end)
                return line, value

    def advance(self, position: int) -> None:
        self.line += self.text.count("\n", self.position, position)
        self.position = position

    def fill(self) -> bool:
        """At least double what is held, so that a long record is parsed only a few times."""
        parts = [self.text[self.position :]]
        if len(parts[0]) > MAX_RECORD:
            raise self.fault(TOO_LONG)
        try:
            for part in self.parts:
                parts.append(part)
                if sum(map(len, parts)) >= 2 * len(parts[0]):
                    break
        except UnicodeDecodeError as error:
            self.line, reason = decoded(error.object, self.line + "".join(parts).count("\n"))
            raise self.fault(str(reason)) from None
        if len(parts) > 1:
            self.text, self.position = "".join(parts), 0
        return len(parts) > 1

    def fault(self, reason: str) -> BadRecord:
        return BadRecord(Skipped(self.name, self.line, reason))
