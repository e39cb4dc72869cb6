"""What the commands that make a report share: the choice of tables, JSON, HTML or Markdown."""

from __future__ import annotations

from pathlib import PurePath
from typing import TYPE_CHECKING, NamedTuple

import click

from tokenry.cli import options

if TYPE_CHECKING:
    from tokenry.analysis.reports import Report
    from tokenry.cli.output import Output

_FORMATS = {".json": "json", ".html": "html", ".htm": "html", ".md": "markdown"}


class ReportFormat(NamedTuple):
    """The flags that say how a report is to be written. With neither, a file's name says it."""

    as_json: bool
    as_html: bool

    def write(self, report: Report, output: Output, *, markdown: bool = False) -> None:
        """Write the report. If nothing chooses a format, it is `markdown`, or else plain tables."""
        flagged = "json" if self.as_json else "html" if self.as_html else None
        format = flagged or format_of(output.path) or ("markdown" if markdown else "tables")
        if format == "json":
            output.json([report.to_dict()])
        elif format == "html":
            output.lines([report.to_html()])
        elif format == "markdown":
            output.lines([report.to_markdown().rstrip("\n")])
        elif output.is_terminal:
            with output.console() as console:
                console.print(report)
        else:
            output.lines([str(report)])


def format_of(name: str | None) -> str | None:
    """Return the format of report that a file's name states, if it states one."""
    return _FORMATS.get(PurePath(name or "").suffix.lower())


def _report_format(as_json: bool, as_html: bool) -> ReportFormat:
    if as_json and as_html:
        raise click.UsageError("give --json or --html, not both")
    return ReportFormat(as_json, as_html)


report_format = options.option_group(
    "report_format",
    _report_format,
    options.as_json,
    click.option("--html", "as_html", is_flag=True, help="Write one self-contained page."),
)
baseline = click.option(
    "--baseline", metavar="NAME", help="The language whose cost is 1.  [default: English]"
)
