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
        tallies = list(counting.count(tokenizer, inputs.corpus, workers, **keywords))
    note_skipped(record for tally in tallies for record in tally.skipped)
    total = {name: sum(getattr(tally, name) for tally in tallies) for name in MEASURES}
    if as_json:
        files = [
            {"file": file_name(tally.file)} | {name: getattr(tally, name) for name in MEASURES}
            for tally in tallies
        ]
        output.json([total | {"files": files}])
    elif len(tallies) == 1 and not file_name(tallies[0].file):
        output.lines([str(total["tokens"])])
    else:
        rows = [(tally.tokens, visible(tally.file)) for tally in tallies]
        rows += [(total["tokens"], "total")] * (len(rows) > 1)
        width = len(str(total["tokens"]))
        output.lines(f"{tokens:{width}} {name}" for tokens, name in rows)
