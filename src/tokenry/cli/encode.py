"""`tokenry encode`: documents to rows of ids."""

from array import array
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import click

from tokenry import EncodeError, Tokenizer
from tokenry.cli import options
from tokenry.cli.inputs import Inputs, naming
from tokenry.cli.numerals import write_rows
from tokenry.cli.options import Keywords
from tokenry.cli.output import Output
from tokenry.corpus import Block

FEW = 64  # documents that take less time one by one than a batch takes to import NumPy


class Syntax(NamedTuple):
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
    rows = Rows(tokenizer, keywords, threads, JSON if as_json else PLAIN)
    with output.open() as write:
        for item in inputs.items():
            if isinstance(item, Block):
                pieces = rows.of_block(item)
            else:
                pieces = rows.of_document(item.file, item.line, item.parts)
            for piece in pieces:
                write(piece)


class Rows(NamedTuple):
    """Makes the bytes of documents' rows."""

    tokenizer: Tokenizer
    keywords: Keywords
    threads: int | None
    syntax: Syntax

    def of_block(self, block: Block) -> Iterator[bytes]:
        if len(block.texts) > FEW:
            try:
                yield from self._batched(block.texts)
                return
            except EncodeError:
                pass  # one by one, the error gets its line
        for text, line in zip(block.texts, block.lines, strict=True):
            yield from self.of_document(block.file, line, [text])

    def of_document(self, file: str, line: int, parts: Iterable[str]) -> Iterator[bytes]:
        opening, comma, closing = self.syntax
        begun = False
        with naming(file, line):
            for ids in filter(
                len, self.tokenizer.encode_parts(parts, self.threads, **self.keywords)
            ):
                bounds = array("q", [0, len(ids)]).tobytes()
                yield comma if begun else opening
                yield write_rows(ids.tobytes(), bounds, ord(comma), b"")
                begun = True
        yield closing if begun else opening + closing

    def _batched(self, texts: list[str]) -> tuple[bytes, bytes, bytes]:
        opening, comma, closing = self.syntax
        batch = self.tokenizer.encode_batch(texts, threads=self.threads, **self.keywords)
        ids, bounds = batch.ids.tobytes(), batch.bounds.tobytes()
        return opening, write_rows(ids, bounds, ord(comma), closing + opening), closing
