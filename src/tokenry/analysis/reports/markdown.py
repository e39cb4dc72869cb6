"""A report's sections as Markdown, in which users' text is never markup."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from typing import assert_never

from tokenry.analysis.reports.sections import Plot, Prose, Section, Table
from tokenry.display import readable

# The last character of each match needs a backslash.
_MARKUP = re.compile(
    r"""[\\`*_\[\]|~$]                  # anywhere
    | ^\#  |  (?<=\ )\#(?=\#*$)         # the start and the end of a heading
    | ^(?:[-+]|\d{1,9}[.)])(?=\ |$)     # an item of a list
    | ^-(?=-)                           # a rule
    """,
    re.VERBOSE,
)


def markdown(title: str, sections: Iterable[Section]) -> str:
    """Return the sections as a Markdown document. Plots are left out."""
    blocks = [f"# {_literal(title)}"]
    for section in sections:
        match section:
            case Prose():
                blocks += [f"## {_literal(section.title)}", *map(_literal, section.paragraphs())]
            case Table():
                table = "\n".join(_rows(section))
                blocks += [f"## {_literal(section.title)}", table, _literal(section.note)]
            case Plot():
                pass
            case _:
                assert_never(section)
    return "\n\n".join(filter(None, blocks)) + "\n"


def _rows(table: Table) -> Iterator[str]:
    yield _row(map(_literal, table.headers))
    yield _row("--:" if numeric else "---" for numeric in table.numeric())
    for cells in table.cells():
        yield _row(_literal(cell.text) for cell in cells)


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _literal(text: str) -> str:
    r"""Escape whatever Markdown or HTML would take for markup.

    >>> print(_literal("1. <b>a_b</b>"))
    1\. &lt;b&gt;a\_b&lt;/b&gt;
    """
    escaped = _MARKUP.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", readable(text))
    # Markdown drops a space at either end, and takes four at the start for code.
    return re.sub(r"^ | $", "&#32;", escape(escaped, quote=False))
