"""What a person is told on standard error: notes and progress bars."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import click

from tokenry.display import visible
from tokenry.progress import ProgressCallback, no_progress

_bars = ExitStack()  # holds each bar that is being drawn


def counted(number: int, noun: str) -> str:
    """Return a number with its noun, as in "1 shard" or "1,000 shards"."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def note(line: str) -> None:
    """Tell the user one line, on standard error."""
    # While a bar is drawn, Rich replaces `sys.stderr` with a stream that prints above the bar.
    click.echo(visible(line), sys.stderr)


@contextmanager
def progress(
    description: str, total: int | None = None, *, unit: str = "bytes", shown: bool = True
) -> Iterator[ProgressCallback]:
    """Show a bar on standard error, if that is a terminal, and give a function to advance it."""
    if not (shown and sys.stderr and sys.stderr.isatty()):
        yield no_progress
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
