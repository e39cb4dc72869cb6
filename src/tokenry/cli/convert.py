"""`tokenry convert`: any tokenizer to a tokenizer.json."""

import click

from tokenry import Tokenizer
from tokenry.cli import options


@click.command()
@options.tokenizer
@click.option("-o", "--output", metavar="PATH", required=True, help="A .json file, or a folder.")
@options.force
def convert(tokenizer: Tokenizer, output: str, force: bool) -> None:
    """Save any tokenizer as a tokenizer.json that gives the same ids.

    A folder also gets tokenizer_config.json, with the chat template and the roles of tokens.

    \b
    tokenry convert -t o200k_base -o o200k.json
    """
    tokenizer.save(output, force=force)
