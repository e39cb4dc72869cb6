"""`tokenry convert`: a tokenizer to another format."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from tokenry.cli import options

if TYPE_CHECKING:
    from tokenry import Tokenizer


@click.command()
@options.tokenizer
@click.option(
    "-o",
    "--output",
    metavar="PATH",
    type=options.named_output,
    required=True,
    help="A .json, .tiktoken or .model file, or a folder.",
)
@options.force
def convert(tokenizer: Tokenizer, output: str, force: bool) -> None:
    """Save a tokenizer in the format that the name asks for, with the same ids.

    A folder also gets tokenizer_config.json, with the chat template and the roles of tokens.
    Byte-level BPE can be a .tiktoken, whose pattern and special tokens go in NAME.tiktoken.json.
    Unigram with the sentencepiece split can be a .model.

    \b
    tokenry convert -t o200k_base -o o200k.json
    """
    tokenizer.save(output, force=force)
