"""Where a command's results go: standard output, or a file that appears whole."""

import codecs
import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

import msgspec

from tokenry.cli.terminal import end_progress, visible
from tokenry.errors import FileError
from tokenry.files import atomic_write

if TYPE_CHECKING:
    from rich.console import Console

Write = Callable[[bytes], object]


class Output(NamedTuple):
    """Each method writes the whole result, in UTF-8, so a command calls one of them once."""

    path: str | None
    force: bool

    @property
    def is_terminal(self) -> bool:
        return self.path is None and sys.stdout is not None and sys.stdout.isatty()

    @contextmanager
    def open(self, *, styled: bool = False) -> Iterator[Write]:
        """Yields a function that writes bytes.

        A terminal gets control characters spelled out, unless the caller has `styled` the text
        and passed users' part of it through `visible`.
        """
        with self._file() as file:
            if not file.isatty():
                yield file.write
                return
            decoder = codecs.getincrementaldecoder("utf-8")("backslashreplace")

            def show(data: bytes, final: bool = False) -> None:
                end_progress()
                text = decoder.decode(data, final)
                file.write((text if styled else visible(text, layout=True)).encode())
                file.flush()

            yield show
            show(b"", final=True)

    def lines(self, lines: Iterable[str]) -> None:
        with self.open() as write:
            for line in lines:
                write(f"{line}\n".encode(errors="backslashreplace"))

    def json(self, values: Iterable[object]) -> None:
        """One line of JSON for each value."""
        with self.open() as write:
            for value in values:
                write(_json(value) + b"\n")

    @contextmanager
    def console(self) -> Iterator["Console"]:
        """For tables and colour. Pass users' text through `visible` first."""
        from rich.console import Console

        with self._file() as file:
            console = Console(
                force_terminal=file.isatty(), markup=False, emoji=False, highlight=False
            )
            with console.capture() as captured:
                yield console
            end_progress()
            file.write(captured.get().encode(errors="backslashreplace"))

    def _file(self) -> AbstractContextManager[BinaryIO]:
        if self.path is not None:
            return atomic_write(self.path, force=self.force)
        if sys.stdout is None:
            raise FileError("standard output is closed; name a file with -o")
        return nullcontext(sys.stdout.buffer)


def _json(value: object) -> bytes:
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:  # a file name that is not UTF-8
        return json.dumps(msgspec.to_builtins(value), separators=(",", ":")).encode()
