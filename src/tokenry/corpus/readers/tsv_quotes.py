"""Noticing a TSV file in which a quote may be either markup or text.

Spreadsheets and pandas put quotes around a cell that holds a tab, a line end or a quote. Other
programs only join cells with tabs. So these lines are one row to the first, and three to the rest:

    1⇥"I will go
    2⇥middle row
    3⇥and not return."

The file is read as quoted once a line *proves* that it is: the line makes no sense otherwise. A
line is *doubtful* if both readings make sense and differ. Doubt without proof is an error.
"""

import re
from collections.abc import Iterator

from tokenry.corpus.items import RecordFault, Skipped
from tokenry.corpus.readers.dividing import opens_a_quote
from tokenry.corpus.readers.headers import Header
from tokenry.corpus.readers.records import BadRecord
from tokenry.errors import Option

# A quoted cell, or its first or last line, in which each quote of the text is doubled.
_DOUBLED_QUOTES = re.compile(rb'"(?:[^"]*+"")++[^"]*+"?|[^"](?:[^"]*+"")++[^"]*+"')
# No writer needs quotes here. Some do put them around commas, or spaces at either end.
_NEEDLESS_QUOTES = re.compile(rb'"(?! )[^",;]++(?<! )"')
_AMBIGUOUS = RecordFault(
    "a cell starts with a quote, which may be part of the text or may enclose it",
    (
        "; give ",
        Option("input_format", "raw-tsv"),
        " if quotes are plain text, or else ",
        Option("input_format", "quoted-tsv"),
    ),
)

Lines = tuple[int, list[bytes]]  # the number of the first line, and the lines


def unambiguous(name: str, blocks: Iterator[Lines], header: Header) -> Iterator[Lines]:
    """Pass on the blocks of lines. Raise an error at a doubtful line that has no proof so far."""
    for first, lines in blocks:
        if not opens_a_quote(lines):
            yield first, lines
            continue
        opening = {
            number: _cells(line)
            for number, line in enumerate(lines, first)
            if number >= header.line and opens_a_quote([line])
        }
        quoting = (line for line in lines[max(header.line - first, 0) :] if b'"' in line)
        if header.line in opening or (opening and any(_proves(_cells(q), header) for q in quoting)):
            yield first, lines
            break
        for number, cells in opening.items():
            if _is_doubtful(cells, header):
                raise BadRecord(Skipped(name, number, *_AMBIGUOUS))
        yield first, lines
    yield from blocks


def _cells(line: bytes) -> list[bytes]:
    return line.rstrip(b"\r\n").split(b"\t")


def _is_opened(cell: bytes) -> bool:
    return cell.startswith(b'"')


def _proves(cells: list[bytes], header: Header) -> bool:
    """Tell whether a line with quotes has too few or too many cells, or a quote that is doubled."""
    return len(cells) != len(header.names) or any(map(_DOUBLED_QUOTES.fullmatch, cells))


def _is_doubtful(cells: list[bytes], header: Header) -> bool:
    """Tell whether a quote would take in what follows its cell, or be dropped from the text."""
    is_left_open = any(_is_opened(cell) and cell.count(b'"') % 2 for cell in cells)
    return is_left_open or bool(_NEEDLESS_QUOTES.fullmatch(cells[header.column]))
