"""Documents in a column of a CSV or TSV file."""

import csv
from collections.abc import Iterable, Iterator
from itertools import chain, starmap
from typing import Any

import cython

from tokenry.corpus.items import MAX_RECORD, Block, Reading, Skipped
from tokenry.corpus.records import BadRecord, decoded, found, missing, whole_lines

DIALECTS: dict[str, dict[str, Any]] = {
    "csv": {"delimiter": ","},
    "semicolon-csv": {"delimiter": ";"},
    "tsv": {"delimiter": "\t"},
    "raw-tsv": {"delimiter": "\t", "quoting": csv.QUOTE_NONE},
}


def read_csv(name: str, blocks: Iterator[bytes], reading: Reading, format: str) -> Iterator[Block]:
    table = _Table(name, blocks, format, reading.field)
    while not table.ended:
        yield table.block()


class _Table:
    def __init__(self, name: str, blocks: Iterator[bytes], format: str, field: str) -> None:
        self.name, self.format, self.field = name, format, field
        self.header: list[str] = []
        self.column, self.ended = 0, False
        self.faults: list[ValueError] = []  # of the lines of the row that is being read
        self.pause = 0  # the last line of the latest block of input
        csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
        lines = chain.from_iterable(starmap(self.decode, whole_lines(name, blocks)))
        self.rows = csv.reader(lines, strict=True, **DIALECTS[format])

    def decode(self, first: int, lines: list[bytes]) -> Iterable[str]:
        self.pause = first + len(lines) - 1
        try:
            return list(map(bytes.decode, lines))
        except UnicodeDecodeError:
            return map(self.decode_one, lines)

    def decode_one(self, data: bytes) -> str:
        if isinstance(text := decoded(data, 0)[1], str):
            return text
        self.faults.append(text)
        return data.decode(errors="replace")

    def block(self) -> Block:
        """The rows of about one block of input. The loop is short for a row with nothing odd."""
        texts: list[str] = []
        lines: list[int] = []
        block = Block(self.name, texts, lines)
        rows, faults = self.rows, self.faults
        column: cython.Py_ssize_t = self.column
        width: cython.Py_ssize_t = len(self.header) or -1
        row: list[str]
        line, pause = rows.line_num + 1, self.pause
        try:
            for row in rows:
                if len(row) == width and row[column] and not (row[column].isspace() or faults):
                    texts.append(row[column])
                    lines.append(line)
                elif (cell := self.odd_cell(row, line)) is not None:
                    if isinstance(cell, ValueError):
                        block.skipped.append(Skipped(self.name, line, str(cell)))
                    else:
                        texts.append(cell)
                        lines.append(line)
                if (line := rows.line_num + 1) > pause or width < 0:
                    return block
            self.ended = True
        except csv.Error as error:
            block.skipped.append(self.broken(error, line))
        return block

    def odd_cell(self, row: list[str], line: int) -> str | ValueError | None:
        """The row's text, or its fault, or None if it is blank or the header."""
        fault, width = self.faults[0] if self.faults else None, len(self.header)
        self.faults.clear()
        if not any(cell.strip(" \t") for cell in row):
            return None
        if not self.header:
            self.header = [cell.strip() for cell in row]
            if reason := fault or self.fault_in_header():
                raise BadRecord(Skipped(self.name, line, str(reason)))
            self.column = self.header.index(self.field)
            return None
        if not fault and (len(row) < width or any(row[width:])):
            return ValueError(f"the row has {len(row)} cells, not {width}; {found(self.header)}")
        return fault or row[self.column]

    def fault_in_header(self) -> str | None:
        field, header = self.field, self.header
        if header.count(field) == 1:
            return None
        reason = f"two columns are named {field!r}" if field in header else missing(field, header)
        advice = "the first row must name the columns, and --input-format says what divides them"
        return f"{reason}; {advice}"

    def broken(self, error: csv.Error, line: int) -> Skipped:
        advice = "; if quotes are plain text, use --input-format raw-tsv" * (self.format == "tsv")
        reason = f"the row's quotes or line ends are broken ({str(error)!r}){advice}"
        if self.rows.line_num > line or not self.header:  # an open quote may hide good rows
            raise BadRecord(Skipped(self.name, line, reason)) from None
        self.faults.clear()
        return Skipped(self.name, line, reason)
