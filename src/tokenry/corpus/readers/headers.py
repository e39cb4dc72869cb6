"""Finding the header of a CSV or TSV file, and from it how the file was saved."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from tokenry.corpus.items import RecordFault, Skipped
from tokenry.corpus.readers.records import BadRecord, columns_named, decoded, missing_field

DELIMITERS = ",;\t|"
SEARCHED_ROWS = 100  # the header must be among these first rows
# A first line that tells Excel the delimiter.
_DECLARATION = re.compile(r'\s*"?sep=([^"\r\n])"?[,; ]*(?=[\r\n])', re.IGNORECASE)
_FIRST_LINE_END = re.compile(rb"[^\r\n]*+([\r\n]+)")


class Header(NamedTuple):
    """A table's header: its columns' `names`, the `column` of the text, and its last `line`."""

    names: list[str]
    column: int
    line: int
    delimiter: str
    is_spaced: bool  # whether a space follows each delimiter


class _Row(NamedTuple):
    cells: list[str]
    line: int  # on which it ends
    delimiter: str

    @property
    def names(self) -> list[str]:
        return [cell.strip() for cell in self.cells]


def find_header(name: str, head: bytes, field: str, own: str, quoting: Any) -> Header | None:
    """Find the row that names `field`, in a file's first bytes. Return None if they are blank.

    The format's `own` delimiter is tried first, and then the other common ones.
    """
    text = head.decode(errors="replace").replace(line_end(head).decode(), "\n")
    delimiters = list(dict.fromkeys(own + DELIMITERS))
    if declared := _DECLARATION.match(text):
        delimiters, text = [declared[1]], "\n" * declared[0].count("\n") + text[declared.end() :]
    # The first row nearly always is the header, and spares trying the rest.
    for row in islice(_rows(text, delimiters[0], quoting), 1):
        if field in row.cells:
            return _header(name, row, field)
    tables = [list(_rows(text, delimiter, quoting)) for delimiter in delimiters]
    if rows := [row for table in tables for row in _possible_headers(table, field)]:
        # A title may be the field's name, but hardly in the same letter case.
        best = min(rows, key=lambda row: (field not in row.names, row.line, -len(row.cells)))
        return _header(name, best, field)
    if not text.strip(f"{DELIMITERS} \r\n"):
        return None
    raise BadRecord(_absence(name, head, field, tables))


def line_end(head: bytes) -> bytes:
    """Return the byte that ends the lines of a table: CR if the first has no LF, as on old Macs."""
    first = _FIRST_LINE_END.match(head)
    return b"\r" if first and b"\n" not in first[1] else b"\n"


def _rows(text: str, delimiter: str, quoting: Any) -> Iterator[_Row]:
    """Give the first rows, up to any that is broken."""
    rows = csv.reader(io.StringIO(text, newline="\n"), delimiter=delimiter, quoting=quoting)
    with suppress(csv.Error):
        for cells in islice(rows, SEARCHED_ROWS):
            yield _Row(cells, rows.line_num, delimiter)


def _possible_headers(rows: list[_Row], field: str) -> Iterator[_Row]:
    """Give each row that names the field, and has only titles and empty rows above it.

    What lies above must be unlike a header, or a row of data that holds the word "text" would be
    taken for one. Above a single column, it takes an empty row to show where the title ends.
    """
    for index, row in enumerate(rows):
        if columns_named(field, row.names):
            above = [each.names for each in rows[:index]]
            is_set_off = not (above and any(above[-1]))
            are_titles = all(_is_title(names, row.names, is_set_off) for names in above)
            if are_titles and (is_set_off or len(row.cells) > 1):
                yield row


def _is_title(cells: list[str], header: list[str], is_set_off: bool) -> bool:
    """Tell whether a row is narrower than the header, but for a spreadsheet's padding."""
    is_sparser = sum(map(bool, cells)) < sum(map(bool, header))
    return len(cells) < len(header) or not any(cells[1:]) or (is_set_off and is_sparser)


def _header(name: str, row: _Row, field: str) -> Header:
    column, *others = columns_named(field, row.names)
    if others:
        raise BadRecord(Skipped(name, row.line, f"two columns are named {field!r}"))
    is_spaced = len(row.cells) > 1 and all(cell.startswith(" ") for cell in row.cells[1:])
    return Header(row.names, column, row.line, row.delimiter, is_spaced)


def _absence(name: str, head: bytes, field: str, tables: list[list[_Row]]) -> Skipped:
    """Say why no header was found, with the fields of the row that is most like one."""
    firsts = [row for rows in tables for row in islice((r for r in rows if any(r.names)), 1)]
    if not firsts:
        return Skipped(name, 1, "the header's quotes or line ends are broken")
    first = max(firsts, key=lambda row: len(row.cells))
    top = b"\n".join(head.split(line_end(head), first.line)[: first.line])
    line, text = decoded(top, 1)
    if isinstance(text, RecordFault):
        return Skipped(name, line, *text)
    lines = [row.line for rows in tables for row in rows if columns_named(field, row.names)]
    advice = "the first row must name the columns"
    if lines:
        advice = f"if line {min(lines)} is the header, remove the lines above it"
    fault = missing_field(field, first.names)
    return Skipped(name, first.line, fault.reason, (*fault.advice, f"; {advice}"))
