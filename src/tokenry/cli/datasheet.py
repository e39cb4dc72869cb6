"""`tokenry datasheet`: describe a corpus in Markdown."""

from typing import Any

import click
from msgspec.structs import asdict

from tokenry.analysis import datasheets
from tokenry.cli import options, reports
from tokenry.cli.inputs import Inputs
from tokenry.cli.output import Output


@click.command()
@click.option("--answers", metavar="FILE", help="A TOML file of what cannot be measured.")
@click.option("--template", is_flag=True, help="Write such a file, with the questions, and stop.")
@reports.language
@options.inputs
@reports.form
@options.output
def datasheet(
    inputs: Inputs, template: bool, form: reports.Form, output: Output, **settings: Any
) -> None:
    """Write a corpus's datasheet. A question with no answer is marked OPEN.

    \b
    tokenry datasheet --template -o answers.toml
    tokenry datasheet corpus.jsonl --answers answers.toml -o DATASHEET.md
    """
    if template:
        output.lines(datasheets.template().splitlines())
        return
    with inputs.progress() as advance:
        reading = asdict(inputs.reading)
        report = datasheets.datasheet(inputs.source, progress=advance, **settings, **reading)
    if any(form):
        form.write(report, output)
    else:
        output.lines([report.to_markdown().rstrip("\n")])
