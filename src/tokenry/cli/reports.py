"""What the commands that make a report share: the choice of tables, JSON or HTML."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import click

from tokenry.cli import options

if TYPE_CHECKING:
    from tokenry.analysis.reports import Report
    from tokenry.cli.output import Output


class Form(NamedTuple):
    as_json: bool
    as_html: bool

    def write(self, report: Report, output: Output) -> None:
        if self.as_json:
            output.json([report.to_dict()])
        elif self.as_html:
            output.lines([report.to_html()])
        elif output.is_terminal:
            with output.console() as console:
                console.print(report)
        else:
            output.lines([str(report)])


def _form(as_json: bool, as_html: bool) -> Form:
    if as_json and as_html:
        raise click.UsageError("give --json or --html, not both")
    return Form(as_json, as_html)


form = options.bundle(
    "form",
    _form,
    options.as_json,
    click.option("--html", "as_html", is_flag=True, help="Write one self-contained page."),
)
baseline = click.option(
    "--baseline", metavar="NAME", help="The language whose cost is 1.  [default: English]"
)
