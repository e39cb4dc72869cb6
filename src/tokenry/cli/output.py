"""Where a command's results go: standard output, or a file that appears whole."""

import codecs
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from tokenry.cli.terminal import end_progress
from tokenry.display import visible
from tokenry.errors import FileError
from tokenry.files import atomic_write

if TYPE_CHECKING:
    from rich.console import Console


class Output(NamedTuple):
    """The file at `path` or, if that is None, standard output.

    Each method writes the whole result, in UTF-8, so a command calls only one of them, once.
    """

    path: str | None
    force: bool

    @property
    def is_terminal(self) -> bool:
        """Whether the result goes to standard output, and that is a terminal."""
        return self.path is None and sys.stdout is not None and sys.stdout.isatty()

    def write(self, pieces: Iterable[bytes | str], *, styled: bool = False) -> None:
        """Write the pieces in order. On a terminal, control characters are spelled out.

        If the text is `styled` with colours, nothing is spelled out. The caller must then have
        passed the user's text through `visible` itself.
        """
        with self._file() as file:
            blocks = (
                piece.encode(errors="backslashreplace") if isinstance(piece, str) else piece
                for piece in pieces
            )
            if not file.isatty():
                file.writelines(blocks)
                return
            for text in codecs.iterdecode(blocks, "utf-8", "backslashreplace"):
                end_progress()
                file.write((text if styled else visible(text, layout=True)).encode())
                file.flush()

    def lines(self, lines: Iterable[str]) -> None:
        """Write each string with a line end after it."""
        self.write(f"{line}\n" for line in lines)

    def json(self, values: Iterable[object]) -> None:
        """Write one line of JSON for each value."""
        self.write(to_json(value) + b"\n" for value in values)

    @contextmanager
    def console(self) -> Iterator["Console"]:
        """Give a Rich console for tables and colour. Pass users' text through `visible` first."""
        from rich.console import Console

        with self._file() as file:
            console = Console(
                force_terminal=file.isatty(),
                legacy_windows=False,
                markup=False,
                emoji=False,
                highlight=False,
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


STANDARD_OUTPUT = Output(None, force=False)


def checked_output(output: str | None, force: bool) -> Output:
    """Return the output of that name. One that cannot be written is refused now, before the work.

    A named pipe or a device is not tried, since closing it would tell its reader that all is over.
    """
    if output is None or output == "-":
        return STANDARD_OUTPUT
    if os.path.isfile(output) or os.path.isdir(output) or not os.path.exists(output):
        with suppress(GeneratorExit), atomic_write(output, force=force):
            raise GeneratorExit  # which discards the draft
    return Output(output, force)


def to_json(value: object) -> bytes:
    """Return a value as compact JSON."""
    import msgspec

    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:  # half of a surrogate pair, or a file name that is not UTF-8
        import json

        return json.dumps(msgspec.to_builtins(value), separators=(",", ":")).encode()
