"""The work of `tokenry train`: its source, its progress, saving the result, and its report."""

import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click
import msgspec

import tokenry
from tokenry.cli import saving
from tokenry.cli.commands.train import word_counts
from tokenry.cli.inputs import Inputs
from tokenry.cli.output import STANDARD_OUTPUT
from tokenry.cli.terminal import counted, note, progress
from tokenry.corpus import Corpus
from tokenry.display import visible
from tokenry.progress import ProgressCallback
from tokenry.training import Progress, Summary


def run(
    inputs: Inputs,
    output: str | None,
    force: bool,
    threads: int | None,
    show_merges: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Train, save and report. `given` has the other options, with None for those not given."""
    if output is not None:
        saving.check_writable(output, force)
    start = time.perf_counter()
    source, size = _source(inputs, given.pop("language"), given.pop("word_counts"))
    given["parallel"] = _by_language(given["parallel"]) or None
    given |= {key: tokenry.load(given[key]) for key in ("extend", "like") if given[key] is not None}
    given = {key: value for key, value in given.items() if value is not None}
    given |= inputs.options
    with _ProgressBars(size) as bars:
        tokenizer = tokenry.train(source, workers=threads, progress=bars, **given)
    if output is not None:
        saving.save(tokenizer, output, force)
    facts = {"output": output, "vocab_size": tokenizer.vocab_size}
    if "extend" in given:
        facts["added"] = tokenizer.vocab_size - given["extend"].vocab_size
    _report(bars, facts | {"seconds": time.perf_counter() - start}, show_merges, as_json)


class _ProgressBars(Progress, ExitStack):
    """Draws a bar for counting and then one for learning, and keeps what the report needs."""

    def __init__(self, size: int | None) -> None:
        super().__init__()
        self.summary, self.done = Summary(), 0
        self.merges: list[tuple[str, str, int]] = []
        self.advance: ProgressCallback = self.enter_context(
            progress("counting", size, shown=bool(size))
        )

    def read(self, size: int) -> None:
        self.advance(size)

    def counted(self, summary: Summary) -> None:
        self.summary = summary

    def learned(self, done: int, total: int) -> None:
        if not self.done:
            self.close()
            self.advance = self.enter_context(progress("learning", total, unit=""))
        if not self.done or done - self.done > total // 200:  # moving the bar at each step is slow
            self.advance(done - self.done)
            self.done = done

    def merged(self, left: str, right: str, count: int) -> None:
        self.merges.append((left, right, count))


def _source(
    inputs: Inputs, languages: tuple[tuple[str, Path], ...], is_table: bool
) -> tuple[Any, int | None]:
    """Return what to train on, and its size in bytes if that is known."""
    if languages:
        if is_table or inputs.source != [Path("-")]:
            raise click.UsageError("--language names the sources; give no other input")
        return _by_language(languages), Corpus([path for _, path in languages]).size
    return (word_counts.read(inputs), None) if is_table else (inputs.source, inputs.corpus.size)


def _by_language(pairs: tuple[tuple[str, Path], ...]) -> dict[str, list[Path]]:
    return {name: [path for other, path in pairs if other == name] for name, _ in pairs}


def _report(bars: _ProgressBars, facts: dict[str, Any], show_merges: bool, as_json: bool) -> None:
    summary, out = bars.summary, STANDARD_OUTPUT
    if as_json:
        skipped = [record.without_advice() for record in summary.skipped]
        facts |= msgspec.structs.asdict(summary) | {"skipped": skipped}
        out.json([facts | {"merges": bars.merges} if show_merges else facts])
        return
    if show_merges:
        out.lines(f"{visible(a)}\t{visible(b)}\t{count}" for a, b, count in bars.merges)
    documents = f" in {counted(summary.documents, 'document')}"
    note(
        f"Counted {summary.size:,} bytes{documents * bool(summary.documents)}:"
        f" {summary.distinct:,} distinct pieces kept, {summary.dropped:,} bytes dropped."
    )
    saved = f" and wrote {facts['output']!r}" if facts["output"] else ""
    learned = f"Learned {facts['vocab_size']:,} tokens"
    if "added" in facts:
        learned = f"Added {counted(facts['added'], 'token')} ({facts['vocab_size']:,} in all)"
    note(f"{learned}{saved} in {facts['seconds']:.1f} s.")
