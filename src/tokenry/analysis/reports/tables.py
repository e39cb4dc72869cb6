"""A report's sections for a terminal."""

from collections.abc import Iterable, Iterator
from io import StringIO

from rich import box, table
from rich.console import Console, RenderableType
from rich.text import Text

from tokenry.analysis.reports.sections import Cell, Prose, Section, Table
from tokenry.display import readable

WIDTH = 120
HEAT = (230, 229, 222, 216, 209, 203)  # from pale yellow to red, among a terminal's 256 colours


def renderables(sections: Iterable[Section]) -> Iterator[RenderableType]:
    """Give what Rich is to print for the sections. Plots and detailed tables are left out."""
    shown = [s for s in sections if isinstance(s, Prose) or (isinstance(s, Table) and not s.detail)]
    for number, section in enumerate(shown):
        if number:
            yield Text()
        yield Text(readable(section.title), "bold")
        if isinstance(section, Prose):
            yield from map(Text, section.paragraphs())
            continue
        yield _table(section)
        if section.note:
            yield Text(readable(section.note), "dim")


def plain_text(sections: Iterable[Section]) -> str:
    """Return the sections as text with no colour, in lines of up to `WIDTH` columns."""
    written = StringIO()
    console = Console(file=written, width=WIDTH, force_terminal=False, force_jupyter=False)
    for renderable in renderables(sections):
        console.print(renderable)
    return "\n".join(line.rstrip(" ") for line in written.getvalue().rstrip("\n").split("\n"))


def _table(section: Table) -> table.Table:
    drawn = table.Table(
        box=box.SIMPLE_HEAD,
        show_edge=False,
        show_header=any(section.headers),
        pad_edge=False,
        collapse_padding=True,
    )
    for header, numeric in zip(section.headers, section.numeric(), strict=True):
        # Folding keeps every digit where the terminal is narrow.
        drawn.add_column(
            Text(readable(header)), justify="right" if numeric else "left", overflow="fold"
        )
    for row in section.cells():
        drawn.add_row(*map(_text, row))
    return drawn


def _text(cell: Cell) -> Text:
    colour = HEAT[round(cell.heat * (len(HEAT) - 1))]
    return Text(cell.text, f"color(16) on color({colour})" if cell.heat else "")
