"""What a person sees: text that cannot steer the terminal, notes and progress bars."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import click

# Controls, line separators, overrides of direction, and a file name's undecodable bytes.
_STEERING = r"\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff"

Advance = Callable[[int], None]
_bars = ExitStack()


def visible(text: str, *, layout: bool = False) -> str:
    """`text` with its control characters spelled out. With `layout`, line ends and tabs stay."""
    pattern = rf"[{_STEERING}]|\r(?!\n)" if layout else rf"[{_STEERING}\t\n\r]"
    return re.sub(pattern, lambda found: _spelled(found[0]), text)


def _spelled(character: str) -> str:
    # JSON escapes everything below a space itself, and it stays valid with \u for the rest.
    return repr(character)[1:-1] if character < " " else f"\\u{ord(character):04x}"


def note(line: str) -> None:
    """Tell the user one line, on standard error."""
    click.echo(visible(line), sys.stderr)  # which a bar replaces, to print above itself


@contextmanager
def progress(
    description: str, total: int | None = None, *, unit: str = "bytes", shown: bool = True
) -> Iterator[Advance]:
    """A bar on standard error, if that is a terminal. Yields a function that advances it."""
    if not (shown and sys.stderr and sys.stderr.isatty()):
        yield lambda amount: None
        return
    from rich import progress as bars
    from rich.console import Console

    amounts = (
        [bars.DownloadColumn(), bars.TransferSpeedColumn()]
        if unit == "bytes"
        else [bars.MofNCompleteColumn(), bars.TextColumn(unit)]
    )
    bar = bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        *amounts,
        bars.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    task = bar.add_task(visible(description), total=total)
    with _bars.enter_context(ExitStack()) as drawn:
        drawn.enter_context(bar)
        yield lambda amount: bar.advance(task, amount)


def end_progress() -> None:
    """Take away any bar, which would draw over what the terminal gets next."""
    _bars.close()
