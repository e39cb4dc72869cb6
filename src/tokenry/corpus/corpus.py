"""A corpus, divided into portions that a worker can read by itself."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, repeat
from typing import NamedTuple

import msgspec
from msgspec.structs import asdict, replace

from tokenry.corpus.items import BLOCK, Block, Item, LongDocument, Skipped, with_long_documents
from tokenry.corpus.options import ByLine, Labels, Reading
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

PORTION = 16 * BLOCK
NAMES_SHOWN = 10
STRINGS = File("<strings>", "")


class Strings(msgspec.Struct, frozen=True):
    """A slice of documents that came as strings, after `start` others. Each counts as a line."""

    texts: list[str]
    start: int
    file: File = STRINGS

    @property
    def size(self) -> int:
        return sum(map(len, self.texts))


class Portion(msgspec.Struct, frozen=True):
    """A unit of work: a slice of a large file, or several small files."""

    index: int
    slices: list[Slice | Strings]
    reading: Reading

    @property
    def size(self) -> int:
        return sum(slice.size for slice in self.slices)


class Corpus:
    """A source, found and ready to read. Strings and pipes can be read only once.

    `files` is empty for strings, and `size` is in stored bytes, or None if it is not known.
    `passed_over` names what lay among the files and is not data.
    """

    def __init__(self, source: Source, reading: Reading | None = None) -> None:
        self.reading = reading or Reading()
        found = resolve(source, self.reading.format)
        self.files, self.passed_over = found if isinstance(found, Selection) else ([], [])
        self._strings = None if isinstance(found, Selection) else found
        if self.passed_over and not self.files:
            raise FileError(f"found no data, only {_some(self.passed_over)}; check the name")
        self._refuse_idle_options()

    def _refuse_idle_options(self) -> None:
        """An option that fits none of the files shows that they would be misread."""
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
        sizes = [file.size for file in self.files if file.size is not None]
        return sum(sizes) if sizes and len(sizes) == len(self.files) else None

    @property
    def formats(self) -> set[str]:
        return {Slice.whole(file, self.reading).format for file in self.files}

    def portions(self, size: int = PORTION) -> list[Portion] | Iterator[Portion]:
        """Each has about `size` bytes, or one file that cannot be divided. Strings are lazy."""
        self._warn_of_passed_over()
        if self._strings is not None:
            slices = _string_slices(self._strings, min(size, PORTION))  # these are held in memory
            return (Portion(index, [slice], self.reading) for index, slice in enumerate(slices))
        groups: list[list[Slice | Strings]] = []
        room = 0
        for file in self.files:
            for slice in _divided(Slice.whole(file, self.reading), self.reading, size):
                weight = size if file.size is None else slice.size
                if weight > room or not groups:
                    groups.append([])
                    room = size
                groups[-1].append(slice)
                room -= weight
        return [Portion(index, group, self.reading) for index, group in enumerate(groups)]

    def read(self, progress: ProgressCallback = no_progress) -> Iterator[Item]:
        """Everything, in order, with lines counted from the start of each file."""
        self._warn_of_passed_over()
        if self._strings is not None:
            for strings in _string_slices(self._strings, BLOCK):
                yield from read_slice(strings, self.reading, progress)
        for file in self.files:
            yield from read_slice(Slice.whole(file, self.reading), self.reading, progress)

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
        """Another field of each record. A number or a boolean comes as JSON writes it."""
        reading = replace(Labels(**asdict(self.reading)), field=field)
        for file in self.files:
            for item in read_slice(Slice.whole(file, reading), reading, no_progress):
                yield from map(_label, item.texts)


class Document(NamedTuple):
    text: str
    file: str
    line: int


def documents(source: Source, reading: Reading | None = None) -> Iterator[Document]:
    """Each document of a source, whole."""
    items = Corpus(source, reading).read()
    fields = (zip(item.texts, repeat(item.file), item.lines, strict=False) for item in items)
    return map(partial(tuple.__new__, Document), chain.from_iterable(fields))


def _some(names: list[str]) -> str:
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
    total = whole.size
    if total <= size or whole.compression or is_web(whole.file.path):
        return [whole]
    if (format := divisible_format(whole, reading)) is None:
        return [whole]
    starts = range(0, total, size)
    return [Slice(whole.file, format, None, start, min(start + size, total)) for start in starts]


def read_slice(
    slice: Slice | Strings, reading: Reading, progress: ProgressCallback
) -> Iterator[Item]:
    if isinstance(slice, Strings):
        line = slice.start + 1
        for texts in runs(slice.texts, BLOCK):
            block = Block(slice.file.name, texts, range(line, line + len(texts)))
            progress(block.characters)
            yield block
            line += len(texts)
        return
    with _located(slice, reading):
        for item in read_items(slice, reading, progress):
            if isinstance(item, LongDocument):
                item.parts = _located_parts(item.parts, slice, reading)
            elif item.skipped and not reading.skip_bad:
                fault = item.skipped[0]
                advice = (*fault.advice, "; ", Option("skip_bad", True), " leaves it out")
                raise BadRecord(replace(fault, advice=advice))
            elif not (item.texts or item.skipped or item.newlines):
                continue
            yield item
    # What came by one read is of a piece, and checking each small file would take as long again.
    if slice.end or slice.size > (BLOCK if slice.file.inode else REQUEST):
        require_unchanged(slice.file)


def _located_parts(parts: Iterator[str], slice: Slice, reading: Reading) -> Iterator[str]:
    with _located(slice, reading):
        for part in parts:  # noqa: UP028 (`yield from` would close `parts`, which must be drained)
            yield part


@contextmanager
def _located(slice: Slice, reading: Reading) -> Iterator[None]:
    """Report a bad record by its line in the whole file, unless a change to the file caused it."""
    try:
        yield
    except BadRecord as error:
        require_unchanged(slice.file)
        line = error.fault.line + lines_before(slice, reading)
        raise FormatError(*replace(error.fault, line=line).message()) from None
    except (FileError, FormatError):
        require_unchanged(slice.file)
        raise
