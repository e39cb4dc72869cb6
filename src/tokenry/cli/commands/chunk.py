"""`tokenry chunk`: documents in parts that fit a budget of tokens."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import starmap
from typing import TYPE_CHECKING

import click

from tokenry.cli import options, text_formats
from tokenry.display import visible
from tokenry.errors import EncodeError

if TYPE_CHECKING:
    from tokenry import Chunk, Tokenizer
    from tokenry.cli.inputs import Inputs
    from tokenry.cli.options import Keywords
    from tokenry.cli.output import Output
    from tokenry.inputs.chunks import Chunker


@click.command()
@options.tokenizer
@click.option(
    "--max-tokens",
    type=click.IntRange(1),
    default=512,
    show_default=True,
    metavar="N",
    help="The most tokens in a chunk, the template's included.",
)
@click.option(
    "--overlap",
    type=click.IntRange(0),
    default=0,
    metavar="N",
    help="The most tokens that a chunk repeats of the one before.",
)
@text_formats.option("markdown", "code")
@options.keywords
@options.inputs
@options.as_json
@options.output
def chunk(
    tokenizer: Tokenizer,
    max_tokens: int,
    overlap: int,
    format_of: Callable[[str], str],
    keywords: Keywords,
    inputs: Inputs,
    as_json: bool,
    output: Output,
) -> None:
    """Divide documents into chunks that fit a budget, at paragraphs, sentences or words.

    Markdown is divided at sections and blocks, and code at the least indented lines.

    JSON gives a line for each chunk: its document's file and line, its text, span and count, and in
    Markdown the headings above it.

    \b
    tokenry chunk -t o200k_base --max-tokens 256 --overlap 32 --json book.txt
    """
    new_chunker = partial(tokenizer._chunker, max_tokens, overlap, **keywords)
    found = _chunks(inputs.live(), format_of, new_chunker)
    if as_json:
        output.json(starmap(_record, found))
    else:
        output.write(_shown(file, line, chunk) for file, line, _, chunk in found)


def _chunks(
    inputs: Inputs, format_of: Callable[[str], str], new_chunker: Callable[[str], Chunker]
) -> Iterator[tuple[str | None, int, str, Chunk]]:
    """Give each chunk of the inputs, with its document's file, line and format."""
    from tokenry.cli.inputs import file_name
    from tokenry.corpus.encoding import in_document

    for file, line, document in inputs.documents():
        chunker = new_chunker(format := format_of(file))
        try:
            if isinstance(document, str):
                chunks = chunker.chunks(document)
            else:
                chunks = chunker.chunks_of_parts(document)
            for chunk in chunks:
                yield file_name(file), line, format, chunk
        except EncodeError as error:
            raise in_document(error, file, line) from None


def _record(file: str | None, line: int, format: str, chunk: Chunk) -> dict[str, object]:
    record = {"file": file, "line": line, **chunk._asdict()}
    return record | {"headings": chunk.headings} if format == "markdown" else record


def _shown(file: str | None, line: int, chunk: Chunk) -> str:
    text, start, end, count = chunk
    place = f"{visible(file)}:{line}, " if file else ""
    under = f", under: {visible(' > '.join(chunk.headings))}" if chunk.headings else ""
    ending = "" if text.endswith("\n") else "\n"
    return f"--- {place}characters {start} to {end}, tokens: {count}{under}\n{text}{ending}"
