"""`tokenry compare`: tokenizers side by side, and each language's cost."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import tokenry
from tokenry.cli import options, reports

if TYPE_CHECKING:
    from tokenry.cli.inputs import Inputs
    from tokenry.cli.output import Output


@click.command()
@options.tokenizers
@click.option("--parallel", is_flag=True, help="The files are translations, line by line.")
@reports.baseline
@click.option("--group-by", metavar="FIELD", help="Take each value of this field as a text.")
@click.option(
    "-l", "--language", metavar="CODE", help="The language whose rules find words and morphemes."
)
@click.option("--morphemes", metavar="FILE", help="Lines of a word, a tab and its morphemes.")
@options.inputs
@reports.report_format
@options.output
def compare(
    inputs: Inputs, report_format: reports.ReportFormat, output: Output, **settings: Any
) -> None:
    """Measure tokenizers on each file. For standard input, name - as the file.

    With no file, the text is the Universal Declaration of Human Rights in 53 languages.

    \b
    tokenry compare -t o200k_base -t FacebookAI/xlm-roberta-base
    tokenry compare -t o200k_base -t cl100k_base posts.jsonl --group-by dialect
    """
    given = click.get_current_context().params
    texts = inputs.source if given["files"] or given["text"] else None
    with inputs.progress() as advance:
        report = tokenry.compare(texts=texts, progress=advance, **settings, **inputs.options)
    report_format.write(report, output)
