"""`tokenry encode`: documents to rows of ids."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import click

from tokenry.cli import options

if TYPE_CHECKING:
    from tokenry import Tokenizer
    from tokenry.cli.inputs import Inputs
    from tokenry.cli.options import Keywords
    from tokenry.cli.output import Output
    from tokenry.corpus import Item
    from tokenry.corpus.encoding import ItemEncoder


class Syntax(NamedTuple):
    """What is written before a row of ids, between its ids, and after it."""

    opening: bytes
    comma: bytes
    closing: bytes


PLAIN, JSON = Syntax(b"", b" ", b"\n"), Syntax(b"[", b",", b"]\n")


@click.command()
@options.tokenizer
@options.keywords
@options.inputs
@options.threads
@options.as_json
@options.output
def encode(
    tokenizer: Tokenizer,
    keywords: Keywords,
    inputs: Inputs,
    threads: int | None,
    as_json: bool,
    output: Output,
) -> None:
    """Turn text into ids: one line, or one JSON array, for each document.

    \b
    tokenry encode -t o200k_base --text "Hello, world!"
    tokenry encode -t o200k_base --json posts.jsonl -o ids.jsonl
    """
    from tokenry.corpus.encoding import ItemEncoder

    encoder, syntax = ItemEncoder(tokenizer, keywords), JSON if as_json else PLAIN
    output.write(_rows(inputs.items(), encoder, threads, syntax))


def _rows(
    items: Iterable[Item], encoder: ItemEncoder, threads: int | None, syntax: Syntax
) -> Iterator[bytes]:
    """Give the text of a row for each document, in pieces."""
    from tokenry.cli.numerals import write_rows
    from tokenry.corpus import Block

    opening, comma, closing = syntax
    for item in items:
        if isinstance(item, Block):
            ids, bounds = map(bytes, encoder.block(item, threads).memory())
            yield from (opening, write_rows(ids, bounds, ord(comma), closing + opening), closing)
            continue
        before = opening
        for part in filter(len, encoder.document(item, threads)):
            bounds = array("q", [0, len(part)]).tobytes()
            yield from (before, write_rows(bytes(part), bounds, ord(comma), b""))
            before = comma
        yield closing if before == comma else opening + closing
