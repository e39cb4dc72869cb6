"""`tokenry count`: how many tokens each file holds."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from tokenry.cli import options
from tokenry.display import visible

if TYPE_CHECKING:
    from tokenry import Tokenizer
    from tokenry.cli.inputs import Inputs
    from tokenry.cli.options import Keywords
    from tokenry.cli.output import Output

MEASURES = ("tokens", "documents", "characters")


@click.command()
@options.tokenizer
@options.keywords
@options.inputs
@options.threads
@options.scheduler
@options.as_json
@options.output
def count(
    tokenizer: Tokenizer,
    keywords: Keywords,
    inputs: Inputs,
    threads: int | None,
    scheduler: str | None,
    as_json: bool,
    output: Output,
) -> None:
    """Count the tokens of each file, and of all. JSON adds documents and characters.

    \b
    tokenry count -t o200k_base README.md docs
    """
    from tokenry.cli.inputs import file_name, note_skipped
    from tokenry.corpus import counting
    from tokenry.corpus.workers import Workers

    with inputs.progress() as advance, Workers(threads, scheduler, advance) as workers:
        file_totals = list(counting.count(tokenizer, inputs.corpus, workers, **keywords))
    note_skipped(record for totals in file_totals for record in totals.skipped)
    total = {name: sum(getattr(totals, name) for totals in file_totals) for name in MEASURES}
    if as_json:
        files = [
            {"file": file_name(totals.file)} | {name: getattr(totals, name) for name in MEASURES}
            for totals in file_totals
        ]
        output.json([total | {"files": files}])
    elif len(file_totals) == 1 and not file_name(file_totals[0].file):
        output.lines([str(total["tokens"])])
    else:
        rows = [(totals.tokens, visible(totals.file)) for totals in file_totals]
        rows += [(total["tokens"], "total")] * (len(rows) > 1)
        width = len(str(total["tokens"]))
        output.lines(f"{tokens:{width}} {name}" for tokens, name in rows)
