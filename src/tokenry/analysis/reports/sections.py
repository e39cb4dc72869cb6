"""The parts of a report, apart from how they are drawn."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from tokenry.display import readable

MISSING = "–"
HOTTEST = 16  # the ratio at which a heat map's colour is fullest


class Cell(NamedTuple):
    text: str
    numeric: bool
    heat: float  # from 0 to 1


class Table(NamedTuple):
    """Text is shown as it is, and a number by `formats`: one for all columns, or one for each."""

    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[Any]]
    formats: str | Sequence[str] = ","
    note: str = ""
    heat: bool = False  # colour each number, as a ratio
    detail: bool = False  # folded on a page, and left out of a terminal

    def numeric(self) -> list[bool]:
        """Which columns hold numbers, and so align to the right."""
        formats = self._formats()
        return [
            formats[column] == ">" or any(not isinstance(row[column], str) for row in self.rows)
            for column in range(len(self.headers))
        ]

    def cells(self) -> Iterator[list[Cell]]:
        columns = list(zip(self._formats(), self.numeric(), strict=True))
        for row in self.rows:
            yield [self._cell(value, *column) for value, column in zip(row, columns, strict=True)]

    def _formats(self) -> Sequence[str]:
        return [self.formats] * len(self.headers) if isinstance(self.formats, str) else self.formats

    def _cell(self, value: Any, form: str, numeric: bool) -> Cell:
        if isinstance(value, str):
            return Cell(readable(value), numeric, 0)
        heat = min(math.log(value, HOTTEST), 1) if self.heat and value and value > 1 else 0
        return Cell(shown(value, form), numeric, heat)


class Prose(NamedTuple):
    title: str
    text: str

    def paragraphs(self) -> list[str]:
        parts = self.text.replace("\r\n", "\n").split("\n\n")
        return [readable(part.strip().replace("\n", " ")) for part in parts if part.strip()]


class Series(NamedTuple):
    name: str
    points: Sequence[tuple[float, float]]
    fit: Sequence[tuple[float, float]] = ()  # a dashed line in the same colour


class Plot(NamedTuple):
    """Only a page shows it. The x axis is logarithmic."""

    title: str
    x: str
    y: str
    series: Sequence[Series]
    log_y: bool = True
    star: tuple[float, float] | None = None


Section = Table | Prose | Plot


def shown(value: float | None, form: str) -> str:
    return MISSING if value is None else format(value, form)


def share(part: float, whole: float) -> float | None:
    return part / whole if whole else None
