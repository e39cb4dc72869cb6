"""`tokenry serve`: the viewer, on this machine."""

from importlib.util import find_spec

import click

from tokenry import Tokenizer
from tokenry.cli import options


@click.command()
@options.tokenizers
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8765, show_default=True, help="0 is any."
)
def serve(tokenizers: dict[str, Tokenizer], port: int) -> None:
    """Serve a page on 127.0.0.1 that shows each tokenizer's tokens as you type.

    \b
    tokenry serve -t o200k_base -t google-bert/bert-base-uncased
    """
    if not (find_spec("starlette") and find_spec("uvicorn")):
        raise click.ClickException("the viewer needs more packages: pip install 'tokenry[viewer]'")
    from tokenry.viewer import app

    app.serve(tokenizers, port, lambda url: click.echo(f"Open {url} (Ctrl+C stops the viewer)"))
