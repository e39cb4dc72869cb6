"""Tables of words and their counts, as scripts, spreadsheets and `uniq -c` write them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from tokenry.cli.inputs import Inputs
from tokenry.cli.terminal import note
from tokenry.corpus import documents
from tokenry.errors import FormatError

SAMPLE = 1000  # lines that show how a table is laid out
MOST_HEADING = 10  # lines of titles and header

_COUNT = re.compile(r"\s*([0-9]{1,20})(\.0)?\s*")
_NUMBER = re.compile(r"\s*[-+]?[0-9.,]*[0-9]([eE][-+]?[0-9]+)?\s*")
_THOUSANDS = re.compile(r" [0-9]{1,3},[0-9]{3}$")  # as in `the 1,000`, which only looks like CSV
_WORD_HEADER = re.compile(r"(?i)\s*(word|token|term|type|text|form)s?\s*")
_COUNT_HEADER = re.compile(r"(?i)\s*(counts?|freq|frequency|occurrences|n)\s*")


class _Layout(NamedTuple):
    """Which of a row's `width` fields hold the word and the count, and what divides them.

    A `delimiter` is that of CSV, with its quoting. With None, a tab or else a space divides, and a
    quote is part of the word.
    """

    delimiter: str | None
    word_column: int
    count_column: int
    width: int = 2

    def fields(self, line: str) -> list[str]:
        """Divide a line into its fields."""
        if self.delimiter:
            try:
                return next(csv.reader([line.rstrip(self.delimiter)], delimiter=self.delimiter))
            except csv.Error:  # a field is too long
                return []
        if "\t" in line:
            return line.split("\t")
        return line.split(None, 1) if self.count_column == 0 else line.rsplit(None, 1)

    def entry(self, line: str) -> tuple[str, int] | None:
        """Return the word and the count of a line, if it has both. Other columns may be empty."""
        fields = self.fields(line)
        fits = max(self.word_column, self.count_column) < len(fields) <= self.width
        count = fits and _COUNT.fullmatch(fields[self.count_column])
        return (fields[self.word_column], int(count[1])) if count else None


def read(inputs: Inputs) -> Counter[str]:
    """Add up the tables in the inputs. Each is read as plain text, whatever its file is named."""
    reading = replace(inputs.corpus.reading, format="text", lines=False, separator=None)
    table: Counter[str] = Counter()
    for text, file, _ in documents(inputs.source, reading):
        for word, count in _entries(text, file):
            table[word] += count
    return table


def _entries(text: str, file: str) -> Iterator[tuple[str, int]]:
    """Give each word and count in one file's table."""
    numbered = enumerate(StringIO(text, newline=None), 1)
    rows = [(number, line.rstrip()) for number, line in numbered if line.strip().strip(",;")]
    sample = [line for _, line in rows[:SAMPLE]]
    heading, layout = _by_header(sample) or _by_content(sample)
    if heading:
        note(f"tokenry: {file!r}: the counts start after line {rows[heading - 1][0]}")
    for number, line in rows[heading:]:
        if not (entry := layout.entry(line)):
            raise FormatError(
                f"{file!r}, line {number}: {line!r:.60} is not a word and its count, a whole number"
                " in plain digits"
            )
        yield entry


def _layouts(lines: list[str]) -> list[_Layout]:
    """Return the layouts of two columns that the lines may have, the likeliest first."""
    delimiters: list[str | None] = []
    if not all("\t" in line or _THOUSANDS.search(line) for line in lines):
        delimiters += [",", ";"]
    if all(line.startswith('"') for line in lines):
        delimiters += ["\t", " "]
    return [_Layout(each, *order) for order in [(0, 1), (1, 0)] for each in [*delimiters, None]]


def _by_header(lines: list[str]) -> tuple[int, _Layout] | None:
    """Find a header that names the columns. Return the lines up to it, and its layout."""
    layouts = _layouts(lines)
    for index, line in enumerate(lines[:MOST_HEADING]):
        for layout in layouts:
            names = layout.fields(line)
            words = [at for at, name in enumerate(names) if _WORD_HEADER.fullmatch(name)]
            counts = [at for at, name in enumerate(names) if _COUNT_HEADER.fullmatch(name)]
            if len(words) == len(counts) == 1:
                return index + 1, _Layout(layout.delimiter, words[0], counts[0], len(names))
    return None


def _by_content(lines: list[str]) -> tuple[int, _Layout]:
    """Return the number of title lines, and the layout under which most lines are entries."""
    layout = max(_layouts(lines), key=lambda layout: sum(map(bool, map(layout.entry, lines))))

    def is_title(line: str) -> bool:
        """Tell whether a line has no number. One that has is an entry with a faulty count."""
        return not any(map(_NUMBER.fullmatch, layout.fields(line)))

    titles = len(list(takewhile(is_title, lines)))
    return titles if titles < min(len(lines), MOST_HEADING) else 0, layout
