"""`tokenry stats`: instances, types, laws and scripts."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import tokenry
from tokenry.cli import choices, options, reports

if TYPE_CHECKING:
    from tokenry.cli.inputs import Inputs
    from tokenry.cli.output import Output


@click.command()
@click.option(
    "--unit",
    "units",
    type=click.Choice(choices.UNITS),
    multiple=True,
    default=choices.DEFAULT_UNITS,
    show_default=True,
    help="What to count. Repeat for each.",
)
@click.option(
    "-n", "--ngram", "ngrams", type=int, metavar="N", multiple=True, help="Count word n-grams too."
)
@click.option("--casefold", is_flag=True, help="Ignore letter case.")
@click.option("--punctuation/--no-punctuation", default=True, help="Whether punctuation counts.")
@options.language
@click.option(
    "--style",
    type=click.Choice(choices.STYLES),
    default="ud",
    show_default=True,
    help="The rules for words.",
)
@click.option("--top", metavar="N", default=10, show_default=True, help="How many types to list.")
@options.optional_tokenizers
@options.on_unknown
@options.inputs
@reports.report_format
@options.output
def stats(
    inputs: Inputs, report_format: reports.ReportFormat, output: Output, **settings: Any
) -> None:
    """Count instances and types, fit Zipf's and Heaps' laws, and show the mix of scripts.

    \b
    tokenry stats book.txt --casefold --no-punctuation -n 2 -t o200k_base
    """
    with inputs.progress() as advance:
        report = tokenry.stats(inputs.source, progress=advance, **settings, **inputs.options)
    report_format.write(report, output)
