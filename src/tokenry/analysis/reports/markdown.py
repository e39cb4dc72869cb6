"""A report's sections as Markdown, in which users' text is never markup."""

import re
from collections.abc import Iterable, Iterator
from html import escape

from tokenry.analysis.reports.sections import Plot, Prose, Section, Table
from tokenry.display import readable


def markdown(title: str, sections: Iterable[Section]) -> str:
    blocks = [f"# {title}"]
    for section in sections:
        if isinstance(section, Plot):
            continue
        blocks.append(f"## {_literal(section.title)}")
        if isinstance(section, Prose):
            blocks += map(_literal, section.paragraphs())
        else:
            blocks += ["\n".join(_rows(section)), _literal(section.note)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _rows(table: Table) -> Iterator[str]:
    yield _row(map(_literal, table.headers))
    yield _row("--:" if numeric else "---" for numeric in table.numeric())
    for cells in table.cells():
        yield _row(_literal(cell.text) for cell in cells)


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _literal(text: str) -> str:
    return escape(re.sub(r"[\\`*_\[\]|~$]|^#", r"\\\g<0>", readable(text)), quote=False)
