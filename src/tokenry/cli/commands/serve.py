"""`tokenry serve`: the viewer, on this machine."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from tokenry.cli import options

if TYPE_CHECKING:
    from tokenry import Tokenizer


@click.command()
@options.tokenizers
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8765,
    show_default=True,
    help="The port to listen on, or 0 for any free one.",
)
def serve(tokenizers: dict[str, Tokenizer], port: int) -> None:
    """Serve a page on 127.0.0.1 that shows each tokenizer's tokens as you type.

    \b
    tokenry serve -t o200k_base -t google-bert/bert-base-uncased
    """
    from tokenry.viewer import app

    app.serve(tokenizers, port, lambda url: click.echo(f"Open {url} (Ctrl+C stops the viewer)"))
