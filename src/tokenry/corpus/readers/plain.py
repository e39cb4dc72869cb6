"""Documents in plain text: the whole file, its lines, or what lies between separator lines."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import chain

from tokenry.corpus.items import BLOCK, Block, Item, LongDocument, Skipped
from tokenry.corpus.options import Reading
from tokenry.corpus.readers.dividing import sections
from tokenry.corpus.readers.records import BadRecord, Record, decoded, extended
from tokenry.corpus.readers.slices import boundary, separator_of

_BLANK_LINES = re.compile(rb"(?:[ \t\r\v\f]*+\n)*+")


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
        self.name, self.blocks, self.separator = name, blocks, separator_of(reading)
        self.boundary = boundary("text", reading)
        self.ended = False
        # With a line end before the first line and after the last, either can be a separator.
        self.held, self.line = (b"\n", 0) if self.boundary else (b"", 1)

    def fill(self) -> None:
        self.held, self.ended = extended(self.held, self.blocks)
        if self.ended and self.boundary:
            self.held += b"\n"

    def whole_documents(self) -> Block:
        if self.boundary is None:
            return Block.of(self.name, [decoded(*self.take(len(self.held)))] if self.ended else [])
        arguments = self.held, self.line, self.separator, self.ended
        try:
            texts, lines, used, newlines = sections(*arguments, decodes=True)
            block = Block(self.name, texts, lines)
        except UnicodeDecodeError:
            texts, lines, used, newlines = sections(*arguments, decodes=False)
            block = Block.of(self.name, map(decoded, texts, lines))
        self.held, self.line = self.held[used:], self.line + newlines
        block.newlines = self.line - 2 if self.ended else 0  # without the two that were added
        return block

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
            raise BadRecord(Skipped(self.name, line, *text))
        return text


def _blank_lines(data: bytes) -> int:
    found = _BLANK_LINES.match(data)
    return found.end() if found else 0


def _trim_end(data: bytes) -> bytes:
    """Without the last line's end, and the blank lines after it."""
    end = data.find(b"\n", len(data.rstrip()))
    return (data if end < 0 else data[:end]).removesuffix(b"\r")
