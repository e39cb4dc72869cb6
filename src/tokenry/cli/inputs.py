"""The documents that a command line names, with a progress bar and a note for each one skipped."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import click
from click.core import ParameterSource

from tokenry.cli.terminal import Advance, note, progress
from tokenry.corpus import Block, Corpus, Document, Item, Reading, Skipped, Workers
from tokenry.corpus.items import BLOCK
from tokenry.corpus.reader import STRINGS
from tokenry.corpus.slices import Slice
from tokenry.corpus.sources import STANDARD_INPUT
from tokenry.errors import EncodeError, FileError


class Inputs:
    """Files, literal texts, or else standard input. `corpus` is for the library's functions."""

    def __init__(self, files: tuple[str, ...], texts: tuple[str, ...], reading: Reading) -> None:
        context = click.get_current_context()
        if texts and (files or reading != Reading()):
            context.fail("--text is a whole document; give no file or option for reading files")
        if "" in files:  # which `Path` would take for the current folder
            context.fail("a file name is empty")
        if any("\udc80" <= character <= "\udcff" for text in texts for character in text):
            context.fail("--text holds bytes that are not UTF-8; put it in a file, with --encoding")
        paths = [Path(name) for name in files or [STANDARD_INPUT]]
        self.source: list[str] | list[Path] = list(texts) if texts else paths
        self.reading = reading
        try:
            self.corpus = Corpus(self.source, reading)
        except FileError as error:
            if not isinstance(error.__cause__, FileNotFoundError):
                raise
            raise FileError(f"{error}; arguments are files, and --text gives a literal") from None
        _refuse_idle_options(context, self.corpus)

    def items(self) -> Iterator[Item]:
        """Blocks of short documents, and long documents in parts."""
        with self.progress() as advance:
            for item in self.corpus.read(advance):
                if isinstance(item, Block):
                    note_skipped(item.skipped)
                if item.lines:
                    yield item

    def located(self) -> Iterator[Document]:
        """Each document, whole, with its file and line."""
        for item in self.items():
            for text, line in zip(item.texts, item.lines, strict=True):
                yield Document(text, item.file, line)

    def documents(self) -> Iterator[str]:
        """Each document, whole."""
        return (text for item in self.items() for text in item.texts)

    def streams(self) -> Iterator[tuple[str, int, Iterable[str]]]:
        """Each document's file, line and parts, in bounded memory."""
        for item in self.items():
            if isinstance(item, Block):
                for text, line in zip(item.texts, item.lines, strict=True):
                    yield item.file, line, (text,)
            else:
                yield item.file, item.line, item.parts

    @contextmanager
    def workers(self, count: int | None, scheduler: str | None = None) -> Iterator[Workers]:
        """Threads or a cluster to read `corpus`, with the progress bar."""
        with self.progress() as advance, Workers(count, scheduler, advance) as workers:
            yield workers

    def progress(self) -> AbstractContextManager[Advance]:
        # A pipe gets no bar, since the command that feeds it may be drawing one.
        size = self.corpus.size or 0
        return progress(click.get_current_context().info_name or "", size, shown=size > BLOCK)


def _refuse_idle_options(context: click.Context, corpus: Corpus) -> None:
    """An option that fits none of the files shows that they would be misread."""
    reading = corpus.reading
    formats = {Slice.whole(file, reading).format for file in corpus.files}
    if formats and "text" not in formats and (reading.lines or reading.separator is not None):
        context.fail(
            f"{'--lines' if reading.lines else '--separator'} divides plain text, and in "
            f"{min(formats)} each record is a document; leave it out, or add --input-format text"
        )
    if formats == {"text"} and context.get_parameter_source("field") == ParameterSource.COMMANDLINE:
        context.fail(
            "--field chooses from records, and the input is read as plain text; "
            "name its format, as in --input-format jsonl"
        )


def note_skipped(records: Iterable[Skipped]) -> None:
    for record in records:
        note(f"tokenry: skipped {record}")


def file_name(file: str) -> str | None:
    """None for standard input and for --text."""
    return None if file in (STANDARD_INPUT, STRINGS.name) else file


@contextmanager
def naming(file: str, line: int) -> Iterator[None]:
    """Say which document the tokenizer cannot spell."""
    try:
        yield
    except EncodeError as error:
        if file == STRINGS.name:
            raise
        raise EncodeError(f"{file!r}, the document at line {line}: {error}") from None
