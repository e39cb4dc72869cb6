"""Documents in plain text: the whole file, its lines, or what lies between separator lines."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, compress, count, repeat

from tokenry.corpus.items import BLOCK, Block, Item, LongDocument, Reading, Skipped
from tokenry.corpus.records import BadRecord, Record, decoded
from tokenry.corpus.slices import boundary

_BLANK_LINES = re.compile(rb"(?:[ \t\r]*+\n)*+")


def read_text(name: str, blocks: Iterator[bytes], reading: Reading) -> Iterator[Item]:
    text = _Text(name, blocks, reading)
    while not text.ended:
        text.fill()
        yield text.whole_documents()
        if len(text.held) > BLOCK and text.certain():
            yield from text.long_document()
            if text.ended and text.boundary:
                yield text.whole_documents()


class _Text:
    """`held` is read but not yet given out, and starts on line `line`."""

    def __init__(self, name: str, blocks: Iterator[bytes], reading: Reading) -> None:
        self.name, self.blocks, self.by_line = name, blocks, reading.lines
        self.boundary = boundary("text", reading)
        self.ended = False
        # With a line end before the first line and after the last, either can be a separator.
        self.held, self.line = (b"\n", 0) if self.boundary else (b"", 1)
        self.counted = 1

    def fill(self) -> None:
        block = next(self.blocks, None)
        self.ended = block is None
        self.held += block if block is not None else b"\n" if self.boundary else b""

    def whole_documents(self) -> Block:
        if self.boundary is None:
            if not self.ended:
                return Block(self.name, [], [])
            data, self.held = self.held, b""
            return Block.of(self.name, [decoded(data, 1)])
        raw = self.held.split(b"\n") if self.by_line else self.boundary.split(self.held)
        self.held = b"" if self.ended else raw.pop()
        block = self.lines(raw) if self.by_line else Block.of(self.name, self.sections(raw))
        reached = self.line - 2 if self.ended else self.line
        block.newlines, self.counted = reached - self.counted, reached
        return block

    def lines(self, raw: list[bytes]) -> Block:
        """Lines are many and short, so no Python code runs for each unless one is bad."""
        filled = list(map(bytes.strip, raw))
        numbers = list(compress(count(self.line), filled))
        rows = list(map(bytes.removesuffix, compress(raw, filled), repeat(b"\r")))
        self.line += len(raw)
        try:
            return Block(self.name, list(map(bytes.decode, rows)), numbers)
        except UnicodeDecodeError:
            return Block.of(self.name, map(decoded, rows, numbers))

    def sections(self, raw: list[bytes]) -> Iterator[Record]:
        for data in raw:
            if data and not data.isspace():
                start = _blank_lines(data)
                yield decoded(_trim_end(data[start:]), self.line + data.count(b"\n", 0, start))
            self.line += data.count(b"\n") + 1

    def certain(self) -> int:
        """How many of the held bytes lie inside the document, whatever follows."""
        end = len(self.held) - 1
        if self.boundary:
            inside = self.held.rstrip()[: -len(self.boundary.pattern)]
            end = len(inside.rstrip()) - 1
        floor = max(end - 3, 0)
        while end > floor and self.held[end] & 0xC0 == 0x80:  # the middle of a character
            end -= 1
        return max(end, 0)

    def long_document(self) -> Iterator[Item]:
        """It can be skipped if its first part is bad, as in a file that is not text at all."""
        start = _blank_lines(self.held) if self.boundary else 0
        self.take(start)
        records = self.parts()
        line, head = first = next(records)
        if isinstance(head, str):
            parts = map(self.required, chain([first], records))
            yield LongDocument(self.name, line, parts)
            deque(parts, maxlen=0)  # whatever the caller left
        else:
            yield Block.of(self.name, [first])
            deque(records, maxlen=0)

    def parts(self) -> Iterator[Record]:
        while not (found := self.boundary and self.boundary.search(self.held)) and not self.ended:
            yield decoded(*self.take(self.certain()))
            self.fill()
        data, line = self.take(found.start() if found else len(self.held))
        yield decoded(_trim_end(data) if self.boundary else data, line)

    def take(self, size: int) -> tuple[bytes, int]:
        data, self.held, line = self.held[:size], self.held[size:], self.line
        self.line += data.count(b"\n")
        return data, line

    def required(self, record: Record) -> str:
        line, text = record
        if not isinstance(text, str):
            raise BadRecord(Skipped(self.name, line, str(text)))
        return text


def _blank_lines(data: bytes) -> int:
    found = _BLANK_LINES.match(data)
    return found.end() if found else 0


def _trim_end(data: bytes) -> bytes:
    """Without the last line's end, and the blank lines after it."""
    end = data.find(b"\n", len(data.rstrip()))
    return (data if end < 0 else data[:end]).removesuffix(b"\r")
