"""`tokenry choose`: find, and save, the tokenizer that suits a text."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import tokenry
from tokenry.cli import choices, options, reports, saving
from tokenry.cli.output import STANDARD_OUTPUT, Output, checked_output
from tokenry.cli.terminal import note, progress

if TYPE_CHECKING:
    from tokenry.cli.inputs import Inputs


@click.command()
@click.option("--max-vocab", type=int, metavar="N", help="The largest vocabulary allowed.")
@click.option(
    "--max-oov",
    metavar="SHARE",
    default=0.01,
    show_default=True,
    help="The largest share of unknown tokens allowed.",
)
@click.option(
    "--max-cost", type=float, metavar="RATIO", help="The largest cost allowed for any language."
)
@click.option(
    "--parallel",
    type=Path,
    metavar="PATH",
    multiple=True,
    help="Translations for --max-cost: a folder, or each file.  [default: the UDHR]",
)
@reports.baseline
@click.option(
    "--lossless/--allow-lossy",
    default=True,
    show_default=True,
    help="Whether decoding must give the text back.",
)
@click.option(
    "--algorithm",
    "algorithms",
    metavar="NAME",
    multiple=True,
    default=choices.CANDIDATES,
    show_default=True,
    help="Train with this. Repeat for each.",
)
@click.option(
    "--size",
    "sizes",
    type=click.IntRange(1),
    metavar="N",
    multiple=True,
    help="Train at this size. Repeat for each.  [default: 1/4, 1/2 and all of --max-vocab]",
)
@click.option("--no-train", is_flag=True, help="Judge only the tokenizers named.")
@click.option(
    "--held-out",
    metavar="SHARE",
    default=0.1,
    show_default=True,
    help="The share of the text to keep out of training.",
)
@click.option(
    "--sample",
    metavar="N",
    default=choices.SAMPLE,
    show_default=True,
    help="The most characters to use.",
)
@options.optional_tokenizers
@options.inputs
@reports.report_format
@click.option(
    "-o",
    "--output",
    metavar="PATH",
    help="Save the winner here or, as NAME.html or NAME.md, the report.",
)
@options.force
def choose(
    inputs: Inputs,
    report_format: reports.ReportFormat,
    output: str | None,
    force: bool,
    no_train: bool,
    **settings: Any,
) -> None:
    """Find the tokenizer that gives the shortest sequences on held-out text, within limits.

    The candidates are those named with -t, and some that are trained on the rest of the text.
    The report goes to standard output, unless -o names a page.

    \b
    tokenry choose corpus.txt -t openai-community/gpt2 --max-vocab 16000 -o best.json
    """
    report_output, output = _outputs(output, force, report_format)
    settings |= {key: settings[key] or None for key in ("sizes", "parallel")}
    settings |= {"algorithms": ()} if no_train else {}
    with progress("choose", unit="candidates") as advance:
        report = tokenry.choose(inputs.source, progress=advance, **settings, **inputs.options)
    report_format.write(report, report_output)
    if report.tokenizer is None:
        lossy = ", or give --allow-lossy" if report.excludes_lossy() else ""
        raise click.ClickException(f"no candidate is within the limits; loosen one{lossy}")
    if output is not None:
        note(f"Saved {report.winner} as {saving.save(report.tokenizer, output, force)}")


def _outputs(
    name: str | None, force: bool, report_format: reports.ReportFormat
) -> tuple[Output, str | None]:
    """Return where the report goes and where the winner does, once both are known to be free."""
    if name is None:
        return STANDARD_OUTPUT, None
    if reports.format_of(name) in ("html", "markdown"):
        if report_format.as_json:
            raise click.UsageError(f"{name!r} names a page; drop --json, or send it on with >")
        return checked_output(name, force), None
    is_document = Path(name).suffix.lower() == ".txt"
    if is_document or (report_format.as_html and STANDARD_OUTPUT.is_terminal):
        raise click.UsageError(
            f"-o would save the winning tokenizer as {name!r}; "
            "for the report, give a name that ends in .html or .md, or send it to a file with >"
        )
    saving.check_writable(name, force)
    return STANDARD_OUTPUT, name
