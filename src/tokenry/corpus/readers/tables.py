"""Documents in a column of a CSV or TSV file."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice, starmap
from typing import Any

import cython

from tokenry.corpus.items import MAX_RECORD, Block, RecordFault, Skipped
from tokenry.corpus.options import Reading
from tokenry.corpus.readers.headers import Header, find_header, line_end
from tokenry.corpus.readers.records import BadRecord, decoded, whole_lines, with_fields
from tokenry.corpus.readers.slices import with_head
from tokenry.corpus.readers.tsv_quotes import unambiguous
from tokenry.errors import Option

# The delimiter that each format tries first.
DELIMITERS = {"csv": ",", "semicolon-csv": ";", "tsv": "\t", "quoted-tsv": "\t", "raw-tsv": "\t"}
_TRY_RAW = "; if quotes are plain text, use ", Option("input_format", "raw-tsv")


def read_csv(name: str, blocks: Iterator[bytes], reading: Reading, format: str) -> Iterator[Block]:
    """Give the documents of a table, after finding its header and how it was saved."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
    quoting = csv.QUOTE_NONE if format == "raw-tsv" else csv.QUOTE_MINIMAL
    head, blocks = with_head(blocks)
    header = find_header(name, head, reading.field, DELIMITERS[format], quoting)
    if header is None:
        if any(block.strip(b",;|\t \r\n") for block in blocks):
            raise BadRecord(Skipped(name, 1, "the header is too far from the start of the file"))
        return
    lines = whole_lines(name, blocks, line_end(head))
    if header.delimiter == "\t" and format not in ("quoted-tsv", "raw-tsv"):
        lines = unambiguous(name, lines, header)
    table = _Table(name, lines, header, quoting)
    while not table.ended:
        yield table.block()


class _Table:
    """Reads the rows below a header. `rows.line_num` counts lines from there."""

    def __init__(
        self, name: str, blocks: Iterator[tuple[int, list[bytes]]], header: Header, quoting: Any
    ) -> None:
        self.name, self.header, self.ended = name, header, False
        self.faults: list[RecordFault] = []  # of the lines of the row that is being read
        self.block_end = 0  # the last line of the latest block of input
        lines = chain.from_iterable(starmap(self.decode, blocks))
        deque(islice(lines, header.line), maxlen=0)
        self.faults.clear()
        self.rows = csv.reader(
            lines,
            strict=True,
            delimiter=header.delimiter,
            quoting=quoting,
            skipinitialspace=header.is_spaced,
        )

    def decode(self, first: int, lines: list[bytes]) -> Iterable[str]:
        """Decode one block of lines, of which the first has the number `first`."""
        self.block_end = first + len(lines) - 1
        try:
            return list(map(bytes.decode, lines))
        except UnicodeDecodeError:
            return map(self.decode_one, lines)

    def decode_one(self, data: bytes) -> str:
        """Decode a line. If it has bad bytes, note the fault for the row that holds it."""
        if isinstance(text := decoded(data, 0)[1], str):
            return text
        self.faults.append(text)
        return data.decode(errors="replace")

    def block(self) -> Block:
        """Read the rows of about one block of input. Only odd rows take the slow `odd_cell`."""
        texts: list[str] = []
        lines: list[int] = []
        block = Block(self.name, texts, lines)
        rows, faults = self.rows, self.faults
        column: cython.Py_ssize_t = self.header.column
        width: cython.Py_ssize_t = len(self.header.names)
        title: str = self.header.names[column]
        row: list[str]
        text: str
        first: cython.Py_ssize_t = self.header.line + 1
        line: cython.Py_ssize_t = first + rows.line_num
        block_end: cython.Py_ssize_t = self.block_end
        try:
            for row in rows:
                text = row[column] if len(row) == width else ""
                if text and text != title and not (text.isspace() or faults):
                    texts.append(text)
                    lines.append(line)
                elif (cell := self.odd_cell(row)) is not None:
                    if isinstance(cell, RecordFault):
                        block.skipped.append(Skipped(self.name, line, *cell))
                    else:
                        texts.append(cell)
                        lines.append(line)
                line = rows.line_num
                line += first
                if line > block_end:
                    return block
            self.ended = True
        except csv.Error as error:
            block.skipped.append(self.broken(error, line))
        return block

    def odd_cell(self, row: list[str]) -> str | RecordFault | None:
        """Return the row's text, or its fault, or None if it is blank or repeats the header."""
        fault, names = self.faults[0] if self.faults else None, self.header.names
        self.faults.clear()
        if not any(cell.strip(" \t") for cell in row):
            return None
        # Files that were joined each bring their header. In one column it could be a document.
        if len(names) > 1 and [cell.strip().strip('\ufeff"') for cell in row] == names:
            return None
        if not fault and (len(row) < len(names) or any(row[len(names) :])):
            return with_fields(f"the row has {len(row)} cells, not {len(names)}", names)
        return fault or row[self.header.column]

    def broken(self, error: csv.Error, line: int) -> Skipped:
        """Return a row that cannot be parsed as skipped, or raise if it spans several lines."""
        reason = f"the row's quotes or line ends are broken ({str(error)!r})"
        has_tsv_quotes = (
            self.header.delimiter == "\t" and self.rows.dialect.quoting != csv.QUOTE_NONE
        )
        fault = Skipped(self.name, line, reason, _TRY_RAW if has_tsv_quotes else ())
        if self.header.line + self.rows.line_num > line:  # an open quote may hide good rows
            raise BadRecord(fault) from None
        self.faults.clear()
        return fault
