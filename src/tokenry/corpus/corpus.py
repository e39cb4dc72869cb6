"""A corpus: the files or strings of a source, which can be read in order or in portions."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, repeat
from typing import NamedTuple, NoReturn

import msgspec
from msgspec.structs import asdict, replace

from tokenry.corpus.items import (
    BLOCK,
    Block,
    Item,
    LongDocument,
    RawBlock,
    Skipped,
    with_long_documents,
)
from tokenry.corpus.options import ByLine, ChatReading, Labels, Reading
from tokenry.corpus.readers.chats import chat_of_json, record_as_json
from tokenry.corpus.readers.dividing import runs
from tokenry.corpus.readers.recognition import divisible_format, read_items
from tokenry.corpus.readers.records import BadRecord
from tokenry.corpus.readers.slices import Slice, lines_before
from tokenry.corpus.skips import warn_skipped
from tokenry.corpus.sources.identity import File, require_unchanged
from tokenry.corpus.sources.opening import REQUEST
from tokenry.corpus.sources.resolving import Source, resolve
from tokenry.corpus.sources.selection import Selection
from tokenry.errors import ArgumentError, FileError, FormatError, Option, TokenryWarning
from tokenry.progress import ProgressCallback, no_progress
from tokenry.urls import is_web

PORTION = 16 * BLOCK  # bytes of input for one task, by default
NAMES_SHOWN = 10  # in a message
STRINGS = File("<strings>", "")  # stands in for the file of documents that came as strings
_READING_ERRORS = (BadRecord, FileError, FormatError)


class Strings(msgspec.Struct, frozen=True):
    """Some documents that came as strings, after `start` others. Each counts as one line."""

    texts: list[str]
    start: int
    file: File = STRINGS

    @property
    def size(self) -> int:
        """The total length of the texts."""
        return sum(map(len, self.texts))


class Portion(msgspec.Struct, frozen=True):
    """The input of one task: a slice of a large file, or several small files.

    The slices are of consecutive files, and the first is of the corpus's file number `first_file`.
    """

    index: int
    first_file: int
    slices: list[Slice | Strings]
    reading: Reading

    @property
    def size(self) -> int:
        """The bytes of its files as they are stored, or the characters of its strings."""
        return sum(slice.size for slice in self.slices)


class Corpus:
    """A source whose files have been found. Strings and pipes can be read only once.

    `files` is empty if the source is strings. `passed_over` names what lay among the files and is
    not data, such as a README.
    """

    def __init__(self, source: Source, reading: Reading | None = None) -> None:
        self.reading = reading or Reading()
        as_json = partial(record_as_json, field=self.reading.field)
        takes_records = isinstance(self.reading, ChatReading)
        found = resolve(source, self.reading.format, as_json if takes_records else None)
        self.files, self.passed_over = found if isinstance(found, Selection) else ([], [])
        self._strings = None if isinstance(found, Selection) else found
        if self.passed_over and not self.files:
            raise FileError(f"found no data, only {_some(self.passed_over)}; check the name")
        self._refuse_unused_options()

    def _refuse_unused_options(self) -> None:
        """Refuse an option that fits none of the files, since they would then be misread."""
        lines, separator = self.reading.lines, self.reading.separator
        divides = (lines or separator is not None) and not isinstance(self.reading, ByLine)
        if divides and (formats := self.formats) and "text" not in formats:
            raise ArgumentError(
                Option("lines", True) if lines else Option("separator"),
                f" divides plain text, and in {min(formats)} each record is a document; "
                "leave it out, or add ",
                Option("input_format", "text"),
            )

    def _warn_of_passed_over(self) -> None:
        if self.passed_over:
            message = f"passed over what is not data: {_some(self.passed_over)}"
            warnings.warn(TokenryWarning(message), stacklevel=3)

    @property
    def size(self) -> int | None:
        """The bytes of all the files as they are stored, or None if that is not known."""
        sizes = [file.size for file in self.files if file.size is not None]
        return sum(sizes) if sizes and len(sizes) == len(self.files) else None

    @property
    def formats(self) -> set[str]:
        """The formats in which the files will be read."""
        return {Slice.whole(file, self.reading).format for file in self.files}

    def portions(self, size: int = PORTION) -> list[Portion] | Iterator[Portion]:
        """Divide the corpus into portions of about `size` bytes, in order.

        A file that cannot be divided is one portion, whatever its size. Portions of strings hold
        their documents, so they are made only as they are asked for.
        """
        self._warn_of_passed_over()
        if self._strings is not None:
            slices = _string_slices(self._strings, min(size, PORTION))  # these are held in memory
            return (Portion(index, 0, [slice], self.reading) for index, slice in enumerate(slices))
        portions: list[Portion] = []
        room = 0
        for number, file in enumerate(self.files):
            for slice in _divided(Slice.whole(file, self.reading), self.reading, size):
                weight = size if file.size is None else slice.size
                if weight > room or slice.start or not portions:
                    portions.append(Portion(len(portions), number, [], self.reading))
                    room = size
                portions[-1].slices.append(slice)
                room -= weight
        return portions

    def read(self, progress: ProgressCallback = no_progress) -> Iterator[Item]:
        """Give each item as its reader makes it, with lines counted from the start of its file.

        A block may hold only skipped records. Most callers want `items`.
        """
        self._warn_of_passed_over()
        if self._strings is not None:
            for strings in _string_slices(self._strings, BLOCK):
                yield from _read_parsed(strings, self.reading, progress)
        for file in self.files:
            yield from _read_parsed(Slice.whole(file, self.reading), self.reading, progress)

    def items(
        self,
        progress: ProgressCallback | None = None,
        on_skipped: Callable[[list[Skipped]], object] = warn_skipped,
    ) -> Iterator[Item]:
        """Give the documents in order, in items that are each quick to work on.

        Unlike `read`, this gives a long record in parts and never gives an empty block. Skipped
        records go to `on_skipped`, which by default warns of each.
        """
        for item in self.read(progress or no_progress):
            if isinstance(item, Block) and item.skipped:
                on_skipped(item.skipped)
            if item.lines:
                yield from with_long_documents(item)

    def labels(self, field: str) -> Iterator[str]:
        """Give another field of each record, with a number or a boolean as JSON writes it."""
        reading = replace(Labels(**asdict(self.reading)), field=field)
        for file in self.files:
            for item in _read_parsed(Slice.whole(file, reading), reading, no_progress):
                yield from map(_label, item.texts)


class Document(NamedTuple):
    """A document's text, its file's name, and the line on which it starts."""

    text: str
    file: str
    line: int


def documents(source: Source, reading: Reading | None = None) -> Iterator[Document]:
    """Give each document of a source, whole and in order.

    >>> next(documents(["Hello", "world"]))
    Document(text='Hello', file='<strings>', line=1)
    """
    items = Corpus(source, reading).read()
    fields = (zip(item.texts, repeat(item.file), item.lines, strict=False) for item in items)
    # `tuple.__new__` makes a Document with no call of Python code, unlike its constructor.
    return map(partial(tuple.__new__, Document), chain.from_iterable(fields))


def _some(names: list[str]) -> str:
    """Return the first few names for a message, with the number of the rest."""
    more = len(names) - NAMES_SHOWN
    return ", ".join(map(repr, names[:NAMES_SHOWN])) + f" and {more:,} more" * (more > 0)


def _label(value: object) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def _string_slices(texts: Iterator[str], size: int) -> Iterator[Strings]:
    start = 0
    for run in runs(texts, size):
        yield Strings(run, start)
        start += len(run)


def _divided(whole: Slice, reading: Reading, size: int) -> list[Slice]:
    """Divide a whole file into slices of `size` bytes, if its slices can be read apart."""
    total = whole.size
    if total <= size or whole.compression or is_web(whole.file.path):
        return [whole]
    if (format := divisible_format(whole, reading)) is None:
        return [whole]
    starts = range(0, total, size)
    return [Slice(whole.file, format, None, start, min(start + size, total)) for start in starts]


def _read_parsed(
    slice: Slice | Strings, reading: Reading, progress: ProgressCallback
) -> Iterator[Item]:
    """Give the items of one slice that hold a document or a skipped record."""
    for item in read_slice(slice, reading, progress):
        if isinstance(item, LongDocument):
            yield item
        elif (block := parsed(item, slice, reading)).lines or block.skipped:
            yield block


def read_slice(
    slice: Slice | Strings, reading: Reading, progress: ProgressCallback
) -> Iterator[Item | RawBlock]:
    """Give the items of one slice. Each block, raw or not, has yet to go through `parsed`."""
    if isinstance(slice, Strings):
        line = slice.start + 1
        for texts in runs(slice.texts, BLOCK):
            block = Block(slice.file.name, texts, range(line, line + len(texts)))
            progress(block.characters)
            if isinstance(reading, ChatReading):
                chats = (chat_of_json(text, reading.field) for text in texts)
                block = Block.of(block.file, enumerate(chats, line))
            yield block
            line += len(texts)
        return
    try:
        for item in read_items(slice, reading, progress):
            if isinstance(item, LongDocument):
                item.parts = _located_parts(item.parts, slice, reading)
            yield item
    except _READING_ERRORS as error:
        _raise_located(error, slice, reading)
    # A small file came in one read, so it is consistent. Checking it would take as long again.
    if slice.end or slice.size > (BLOCK if slice.file.inode else REQUEST):
        require_unchanged(slice.file)


def parsed(raw: Block | RawBlock, slice: Slice | Strings, reading: Reading) -> Block:
    """Parse a block of a slice, and raise an error at a bad record unless it may be skipped."""
    try:
        block = raw.parse() if isinstance(raw, RawBlock) else raw
        if block.skipped and not reading.skip_bad:
            raise BadRecord(block.skipped[0].as_error())
    except _READING_ERRORS as error:
        _raise_located(error, slice, reading)
    return block


def _located_parts(parts: Iterator[str], slice: Slice, reading: Reading) -> Iterator[str]:
    """Give a long document's parts, with their errors reported as `_raise_located` does."""
    try:
        for part in parts:  # noqa: UP028 (`yield from` would close `parts`, which must be drained)
            yield part
    except _READING_ERRORS as error:
        _raise_located(error, slice, reading)


def _raise_located(error: Exception, slice: Slice | Strings, reading: Reading) -> NoReturn:
    """Report a bad record by its line in the whole file, unless a change to the file caused it."""
    if isinstance(slice, Slice):
        require_unchanged(slice.file)
    if isinstance(error, BadRecord):
        line = error.fault.line + (lines_before(slice, reading) if isinstance(slice, Slice) else 0)
        raise FormatError(*replace(error.fault, line=line).message()) from None
    raise error
