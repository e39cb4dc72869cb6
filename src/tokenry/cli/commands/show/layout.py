"""Tokens above their ids, in lines that fit a terminal."""

import os
import shutil
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, cycle

import click
from rich.cells import cell_len

from tokenry import Explanation, Tokenizer
from tokenry.analysis.tokenizers import labeller
from tokenry.display import visible

COLOURS = (153, 223, 157, 218, 189)  # pale backgrounds among a terminal's 256 colours


class TokenLayout:
    """Lays out a tokenizer's tokens in pairs of lines.

    A token has a top cell with its label, and a bottom cell with its id. The two are equally wide,
    and each ends with a space.
    """

    def __init__(self, tokenizer: Tokenizer, is_terminal: bool) -> None:
        label = labeller(tokenizer)
        self.top = cache(lambda id: _cells(label(id), str(id))[0])
        self.bottom = cache(lambda id: _cells(label(id), str(id))[1])
        self.width = shutil.get_terminal_size().columns if is_terminal else 100
        self.joined = _painted if is_terminal and not os.environ.get("NO_COLOR") else "".join

    def document(self, ids: list[int]) -> str:
        """Return all the lines for a document's ids. Those that fit one line take a short cut."""
        bottom = "".join(map(self.bottom, ids))
        if not 0 < len(bottom) <= self.width:
            return "\n".join(self.tokens([ids])) + "\n"
        top = self.joined(map(self.top, ids))
        return f"{top.rstrip(' ')}\n{bottom.rstrip()}\n{_total(len(ids))}\n"

    def tokens(self, parts: Iterable[Sequence[int]], indent: int = 0) -> Iterator[str]:
        """Give the lines for ids that arrive in parts, and then their total.

        The lines leave room for `indent` columns before them.
        """
        tops: list[str] = []
        bottoms: list[str] = []
        count = 0
        for ids in parts:
            tops += map(self.top, ids)
            bottoms += map(self.bottom, ids)
            count += len(ids)
            if sum(map(len, bottoms)) > self.width - indent:
                *rows, last = self._rows(map(len, bottoms), indent)
                for row in rows:
                    yield from self._pair(tops[row], bottoms[row])
                tops, bottoms = tops[last], bottoms[last]
        if tops:
            yield from self._pair(tops, bottoms)
        yield _total(count)

    def stages(self, found: Explanation) -> Iterator[str]:
        """Give the lines that show a text after each stage, with the stage's name at the left."""
        indent = len("normalize  ")
        cells = [_cells(piece, "") for piece in found.pieces]
        pieces = [top for top, _ in cells]
        rows = self._rows([len(bottom) for _, bottom in cells], indent)
        stages = {
            "normalize": [visible(found.normalized)],
            "split": [self.joined(pieces[row]) for row in rows],
            "model": self.tokens([[token.id for token in found.tokens]], indent),
            "template": self.tokens([[token.id for token in found.templated]], indent),
        }
        for name, lines in stages.items():
            for number, line in enumerate(list(lines) or [""]):
                yield (("" if number else name).ljust(indent) + line).rstrip(" ")

    def _pair(self, tops: list[str], bottoms: list[str]) -> tuple[str, str]:
        return self.joined(tops).rstrip(" "), "".join(bottoms).rstrip()

    def _rows(self, widths: Iterable[int], indent: int) -> Iterator[slice]:
        """Divide cells of these widths into rows that fit. A row has at least one cell."""
        edges, start = list(accumulate(widths, initial=0)), 0
        while start < len(edges) - 1:
            stop = bisect_right(edges, edges[start] + self.width - indent + 1, start) - 1
            yield slice(start, start := max(stop, start + 1))


def _cells(token: str, id: str) -> tuple[str, str]:
    """Return a token's top and bottom cell."""
    label = visible(token).replace(" ", "␣")
    width = 1 + max(cell_len(label), len(id))
    return label + " " * (width - cell_len(label)), id.ljust(width)


def _total(count: int) -> str:
    return f"{count} token{'s' * (count != 1)}"


def _painted(cells: Iterable[str]) -> str:
    """Join cells, each with the next background colour. The space after a cell has none."""
    return " ".join(click.style(c[:-1], fg=16, bg=bg) for c, bg in zip(cells, cycle(COLOURS)))
