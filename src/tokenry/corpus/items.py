"""What reading a corpus gives: blocks of short documents, long documents, and skipped records."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress, repeat
from typing import NamedTuple

import msgspec

from tokenry.errors import Message, Option, spelled
from tokenry.forking import cached_property
from tokenry.native.views import TextViews
from tokenry.parts import in_parts

BLOCK = 1 << 20  # bytes read at a time; small enough to stay in the processor's cache
LONG_RECORD = 4 * BLOCK  # characters, past which a record is worked on in parts
MAX_RECORD = 1 << 28  # bytes of a record, which is read whole; plain text has no limit


class RecordFault(NamedTuple):
    """Why a record holds no document, and what the user can do about it.

    The `advice` follows the `reason` directly, so it starts with its own punctuation.
    """

    reason: str
    advice: Message = ()


class Skipped(msgspec.Struct, frozen=True, gc=False, omit_defaults=True):
    """A record that holds no document, and the reason."""

    file: str
    """The name of the record's file."""
    line: int
    """The line on which the fault lies, from 1. In Parquet and Arrow it is the row."""
    reason: str
    """What is wrong with the record."""
    advice: Message = ()
    """What to do about it. This is not stored, since its spelling depends on who reads it."""

    def message(self) -> Message:
        """Return the place, the reason and the advice, as the parts of an error or a warning."""
        return f"{self.file!r}, line {self.line}: {self.reason}", *self.advice

    def as_error(self) -> "Skipped":
        """Return the record as it is reported when it stops a run."""
        advice = *self.advice, "; ", Option("skip_bad", True), " leaves it out"
        return Skipped(self.file, self.line, self.reason, advice)

    def without_advice(self) -> "Skipped":
        """Return the record as it is stored, or written as JSON."""
        return Skipped(self.file, self.line, self.reason)

    def __str__(self) -> str:
        return spelled(self.message())


Texts = TextViews | list[str]


@dataclass
class Block:
    """Some whole documents of one file, which were read together.

    Its `contents` go to the engine as they are. They are views of valid UTF-8, unless Python's own
    parser or the caller made strings of them.
    """

    file: str
    contents: Texts
    lines: Sequence[int]  # on which each document starts
    skipped: list[Skipped] = field(default_factory=list)
    newlines: int = 0  # over a slice, these add up to its line ends, if the format can be sliced
    _characters: int | None = field(default=None, init=False, repr=False, compare=False)

    @cached_property
    def texts(self) -> list[str]:
        """The documents as strings."""
        return self.contents if isinstance(self.contents, list) else self.contents.decoded()

    @property
    def characters(self) -> int:
        """The total length of the texts. `cached_property` would slow a folder of tiny files."""
        if self._characters is None:
            texts = self.contents
            count = sum(map(len, texts)) if isinstance(texts, list) else texts.characters()
            self._characters = count
        return self._characters

    @property
    def size(self) -> int:
        """The bytes that it is taken to have in its file: one for each character and document."""
        return self.characters + len(self.lines)

    def utf8(self) -> Iterator[bytes]:
        """Give each document's bytes, in which half of a surrogate pair is encoded as it stands."""
        if isinstance(self.contents, list):
            return map(str.encode, self.contents, repeat("utf-8"), repeat("surrogatepass"))
        return map(self.contents.utf8, range(len(self.contents)))

    def selected(self, chosen: bytes) -> "Block":
        """Return a block of the documents whose byte in `chosen` is not zero."""
        lines = list(compress(self.lines, chosen))
        if isinstance(self.contents, list):
            return Block(self.file, list(compress(self.contents, chosen)), lines)
        return Block(self.file, self.contents.selected(chosen), lines)

    @staticmethod
    def of(file: str, records: Iterable[tuple[int, str | RecordFault]]) -> "Block":
        """Make a block from records, each a line number with a text or a fault."""
        texts: list[str] = []
        lines: list[int] = []
        block = Block(file, texts, lines)
        for line, text in records:
            if isinstance(text, RecordFault):
                block.skipped.append(Skipped(file, line, sys.intern(text.reason), text.advice))
            else:
                texts.append(text)
                lines.append(line)
        return block


class RawBlock(NamedTuple):
    """The records of a block, which have been found in `size` bytes of a file but not yet parsed.

    A file is read in order, but any thread may call `parse`.
    """

    size: int
    parse: Callable[[], Block]


@dataclass
class LongDocument:
    """A document that is longer than a block, in `parts` that can be read only once."""

    file: str
    line: int
    parts: Iterator[str]

    @cached_property
    def texts(self) -> list[str]:
        """The whole document as the only item of a list. This uses up `parts`."""
        return ["".join(self.parts)]

    @property
    def lines(self) -> Sequence[int]:
        """The document's first line as the only item of a list, as in a `Block`."""
        return [self.line]

    def groups(self, passages: Iterable[tuple[str, bool]]) -> Iterator["TextGroup"]:
        """Give a group for each passage that `parts.recut` has made of this document."""
        offset = 0
        for text, is_last in passages:
            yield TextGroup(self.file, [text], self.lines, offset, is_last)
            offset += len(text)


class TextGroup(NamedTuple):
    """Texts to work on together: several whole documents, or one passage of a long document."""

    file: str
    texts: list[str]
    lines: Sequence[int] = ()  # on which each document starts
    offset: int = 0  # the characters of the document before this passage
    is_last: bool = True  # whether each text reaches the end of its document

    @property
    def continues(self) -> bool:
        """Whether this is a passage that follows another of the same document."""
        return self.offset > 0


Item = Block | LongDocument


def with_long_documents(item: Item) -> Iterator[Item]:
    """Give the same documents, with each very long one taken out as a `LongDocument`.

    A record of JSON or CSV is read whole. Working on it in parts keeps each step short, so that
    progress shows and Ctrl-C is heard.
    """
    if isinstance(item, LongDocument) or item.characters <= LONG_RECORD:
        yield item
        return
    texts, lines, first = item.texts, item.lines, 0
    for at in [at for at, text in enumerate(texts) if len(text) > LONG_RECORD]:
        if first < at:
            yield Block(item.file, texts[first:at], lines[first:at])
        yield LongDocument(item.file, lines[at], in_parts(texts[at], BLOCK))
        first = at + 1
    if first < len(texts):
        yield Block(item.file, texts[first:], lines[first:])
