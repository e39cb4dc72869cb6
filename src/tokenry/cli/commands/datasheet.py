"""`tokenry datasheet`: describe a corpus in Markdown."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from tokenry.cli import options, reports

if TYPE_CHECKING:
    from tokenry.cli.inputs import Inputs
    from tokenry.cli.output import Output


@click.command()
@click.option("--answers", metavar="FILE", help="A TOML file of what cannot be measured.")
@click.option("--template", is_flag=True, help="Write such a file, with the questions, and stop.")
@options.language
@options.inputs
@reports.report_format
@options.output
def datasheet(
    inputs: Inputs,
    template: bool,
    report_format: reports.ReportFormat,
    output: Output,
    **settings: Any,
) -> None:
    """Write a corpus's datasheet. A question with no answer is marked OPEN.

    \b
    tokenry datasheet --template -o answers.toml
    tokenry datasheet corpus.jsonl --answers answers.toml -o DATASHEET.md
    """
    from tokenry.analysis import datasheets

    if template:
        output.lines(datasheets.template().splitlines())
        return
    with inputs.progress() as advance:
        report = datasheets.datasheet(inputs.source, progress=advance, **settings, **inputs.options)
    report_format.write(report, output, markdown=True)
