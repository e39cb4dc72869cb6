"""`tokenry encode`: documents to rows of ids."""

from __future__ import annotations

import sys
from array import array
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import click

from tokenry.cli import options
from tokenry.cli.terminal import note

if TYPE_CHECKING:
    from tokenry import Tokenizer
    from tokenry.cli.inputs import Inputs
    from tokenry.cli.options import Keywords
    from tokenry.cli.output import Output
    from tokenry.corpus.encoding import JobEncoder
    from tokenry.corpus.jobs import Job
    from tokenry.corpus.workers import Task


class Syntax(NamedTuple):
    """What is written before a row of ids, between its ids, and after it."""

    opening: bytes
    comma: bytes
    closing: bytes


PLAIN, JSON = Syntax(b"", b" ", b"\n"), Syntax(b"[", b",", b"]\n")
ARRAY_FILES = (".npy", ".npz", ".bin", ".pt", ".parquet")


@click.command()
@options.tokenizer
@options.keywords
@options.inputs
@options.threads
@options.as_json
@options.output
def encode(
    tokenizer: Tokenizer,
    keywords: Keywords,
    inputs: Inputs,
    threads: int | None,
    as_json: bool,
    output: Output,
) -> None:
    """Turn text into ids: one line, or one JSON array, for each document.

    \b
    tokenry encode -t o200k_base --text "Hello, world!"
    tokenry encode -t o200k_base --json posts.jsonl -o ids.jsonl
    """
    from tokenry.corpus.encoding import JobEncoder
    from tokenry.corpus.workers import Task, Workers

    if (output.path or "").lower().endswith(ARRAY_FILES):
        note(f"tokenry: warning: {output.path!r} gets ids as text; `tokenry shard` writes arrays")
    encoder, syntax = JobEncoder(tokenizer, keywords), JSON if as_json else PLAIN
    with inputs.progress() as advance, Workers(threads) as workers:
        # The output is one stream, so the portions take turns, and each has all the threads.
        portions = inputs.live().corpus.portions(sys.maxsize)
        tasks = (Task(each, workers, advance) for each in portions)
        output.write(piece for task in tasks for piece in _rows(inputs, task, encoder, syntax))


def _rows(inputs: Inputs, task: Task, encoder: JobEncoder, syntax: Syntax) -> Iterator[bytes]:
    """Give the text of a row for each of a task's documents, in pieces."""
    from tokenry.cli.inputs import note_skipped
    from tokenry.cli.numerals import write_rows

    opening, comma, closing = syntax

    def rows_of(job: Job) -> bytes:
        result = encoder.encode(job)
        bounds = result.ends if job.closes else array("q", [0, result.ids.length])
        return write_rows(result.ids, bounds, ord(comma), closing + opening)

    has_ids = False  # whether the row that is being written has any yet
    for job, rows in inputs.flushing(task.map(rows_of, encoder.find_cut)):
        note_skipped(record for block in job.blocks for record in block.skipped)
        if not any(block.lines for block in job.blocks):
            continue
        if job.opens:
            yield opening
        elif has_ids and rows:
            yield comma
        yield rows
        has_ids = bool(rows) or (has_ids and not job.opens)
        if job.closes:
            yield closing
