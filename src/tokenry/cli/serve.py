"""`tokenry serve`: the viewer, on this machine."""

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
    try:
        from tokenry.viewer import app
    except ModuleNotFoundError as error:
        advice = "pip install 'tokenry[viewer]'"
        raise click.ClickException(f"the viewer needs {error.name}: {advice}") from None
    app.serve(tokenizers, port, lambda url: click.echo(f"Open {url} (Ctrl+C stops the viewer)"))
