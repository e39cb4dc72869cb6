"""`tokenry show`: a text's tokens with their ids, or the text after each stage."""

import os
import shutil
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, cycle
from typing import NamedTuple

import click
from rich.cells import cell_len

from tokenry import ArgumentError, Explanation, Tokenizer
from tokenry.analysis.tokenizers import labeller
from tokenry.cli import options
from tokenry.cli.inputs import Inputs, naming
from tokenry.cli.options import Keywords
from tokenry.cli.output import Output
from tokenry.cli.terminal import visible

COLOURS = (153, 223, 157, 218, 189)  # pale backgrounds among a terminal's 256 colours
MAX_EXPLAINED = 2_000_000  # characters of a document whose stages or spans are held at once


class Cell(NamedTuple):
    """A token above its id, padded to one width."""

    top: str
    bottom: str
    width: int


@click.command()
@options.tokenizer
@click.option("--stages", is_flag=True, help="Show the text after each stage.")
@options.keywords
@options.inputs
@options.as_json
@options.output
def show(
    inputs: Inputs,
    tokenizer: Tokenizer,
    stages: bool,
    keywords: Keywords,
    as_json: bool,
    output: Output,
) -> None:
    """Show each token above its id.

    A space shows as ␣, and part of a character as bytes. JSON gives each token's id, spelling,
    span and word, in one line for each document.

    \b
    tokenry show -t o200k_base --text "Hello, world!"
    """

    def explain(file: str, line: int, parts: Iterable[str]) -> Explanation:
        with naming(file, line):
            text = _whole(parts)
            found = tokenizer.explain(text, keywords["allow_special"], keywords["on_unknown"])
        return found if keywords["add_special_tokens"] else found._replace(templated=found.tokens)

    def ids(file: str, line: int, parts: Iterable[str]) -> Iterator[int]:
        with naming(file, line):
            yield from chain.from_iterable(tokenizer.encode_parts(parts, **keywords))

    if as_json:
        found = (_as_json(explain(*stream)) for stream in inputs.streams())
        output.json(each if stages else each["templated"] for each in found)
        return
    sheet = Sheet(tokenizer, output.is_terminal)
    with output.open(styled=True) as write:
        for number, stream in enumerate(inputs.streams()):
            lines = sheet.stages(explain(*stream)) if stages else sheet.tokens(ids(*stream))
            for line in chain([""] if number else [], lines):
                write(f"{line.rstrip(' ')}\n".encode())


class Sheet:
    """Lays tokens out in lines that fit the terminal."""

    def __init__(self, tokenizer: Tokenizer, is_terminal: bool) -> None:
        label = labeller(tokenizer)
        self.cell = cache(lambda id: _cell(label(id), str(id)))
        self.width = shutil.get_terminal_size().columns if is_terminal else 100
        self.coloured = is_terminal and not os.environ.get("NO_COLOR")

    def tokens(self, ids: Iterable[int], indent: int = 0) -> Iterator[str]:
        count = 0
        for row in self._rows(map(self.cell, ids), indent):
            yield self._painted(row)
            yield " ".join([cell.bottom for cell in row])
            count += len(row)
        yield f"{count} token{'s' * (count != 1)}"

    def stages(self, found: Explanation) -> Iterator[str]:
        indent = len("normalize  ")
        pieces = (_cell(piece, "") for piece in found.pieces)
        stages = {
            "normalize": [visible(found.normalized)],
            "split": map(self._painted, self._rows(pieces, indent)),
            "model": self.tokens([token.id for token in found.tokens], indent),
            "template": self.tokens([token.id for token in found.templated], indent),
        }
        for name, lines in stages.items():
            for number, line in enumerate(list(lines) or [""]):
                yield ("" if number else name).ljust(indent) + line

    def _rows(self, cells: Iterable[Cell], indent: int) -> Iterator[list[Cell]]:
        row: list[Cell] = []
        used = indent
        for cell in cells:
            if row and used + cell.width > self.width:
                yield row
                row, used = [], indent
            row.append(cell)
            used += cell.width + 1
        if row:
            yield row

    def _painted(self, row: list[Cell]) -> str:
        tops = [cell.top for cell in row]
        if self.coloured:
            tops = [click.style(top, fg=16, bg=bg) for top, bg in zip(tops, cycle(COLOURS))]
        return " ".join(tops)


def _cell(token: str, id: str) -> Cell:
    label = visible(token).replace(" ", "␣")
    width = max(cell_len(label), len(id))
    return Cell(label + " " * (width - cell_len(label)), id.ljust(width), width)


def _whole(parts: Iterable[str]) -> str:
    text = ""
    for part in parts:
        if len(text := text + part) > MAX_EXPLAINED:
            raise ArgumentError(
                f"--stages and --json take documents of up to {MAX_EXPLAINED:,} characters; "
                "divide the text with --lines or --separator"
            )
    return text


def _as_json(found: Explanation) -> dict[str, object]:
    return found._asdict() | {
        "tokens": [token._asdict() for token in found.tokens],
        "templated": [token._asdict() for token in found.templated],
    }
