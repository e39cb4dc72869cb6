"""`tokenry show`: a text's tokens with their ids, or the text after each stage."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import starmap
from typing import TYPE_CHECKING, Any

import click

import tokenry
from tokenry.cli import options
from tokenry.cli.output import to_json
from tokenry.errors import ArgumentError, EncodeError

if TYPE_CHECKING:
    from tokenry import Explanation, Token, Tokenizer
    from tokenry.cli.inputs import Inputs
    from tokenry.cli.options import Keywords
    from tokenry.cli.output import Output

MAX_EXPLAINED = 2_000_000  # characters of a document whose stages or spans are held at once

Document = str | Iterator[str]
View = Callable[[Document], Iterable[str | bytes]]  # gives the output for one document


@click.command()
@options.tokenizer
@click.option("--stages", is_flag=True, help="Show the text after each stage.")
@options.chat
@options.keywords
@options.find_inputs
@options.as_json
@options.output
def show(
    find_inputs: Callable[..., Inputs],
    tokenizer: Tokenizer,
    stages: bool,
    chat: dict[str, Any] | None,
    keywords: Keywords,
    as_json: bool,
    output: Output,
) -> None:
    """Show each token above its id.

    A space shows as ␣, and part of a character as bytes. JSON gives each token's id, spelling,
    span and word, in one line for each document. With --chat, the tokens that will be learned are
    coloured, and have ^ below them.

    \b
    tokenry show -t o200k_base --text "Hello, world!"
    tokenry show -t Qwen/Qwen3-8B --chat chats.jsonl
    """
    if chat and (stages or not keywords["add_special_tokens"]):
        raise click.UsageError(f"{'--stages' if stages else '--no-template'} is not for --chat")
    inputs = find_inputs(chat=bool(chat))
    if chat:
        from tokenry.cli.commands.show.chats import show_chats

        chat |= {"allow_special": keywords["allow_special"], "on_unknown": keywords["on_unknown"]}
        show_chats(inputs, tokenizer, chat, as_json, output)
    elif as_json:
        output.write(_shown(inputs, _json_view(tokenizer, keywords, stages), ""))
    else:
        view = _text_view(tokenizer, keywords, stages, output.is_terminal)
        output.write(_shown(inputs, view, "\n"), styled=True)


def _shown(inputs: Inputs, view: View, between: str) -> Iterator[str | bytes]:
    """Give the view of each document, with the text `between` any two of them."""
    from tokenry.corpus.encoding import in_document

    for number, (file, line, document) in enumerate(inputs.documents()):
        try:
            if number and between:
                yield between
            yield from view(document)
        except EncodeError as error:
            raise in_document(error, file, line) from None


def _text_view(tokenizer: Tokenizer, keywords: Keywords, stages: bool, is_terminal: bool) -> View:
    """Return the view that puts each token above its id, for a person to read."""
    from tokenry.cli.commands.show.layout import TokenLayout

    layout = TokenLayout(tokenizer, is_terminal)

    def view(document: Document) -> Iterable[str]:
        if stages:
            lines = layout.stages(_explained(tokenizer, keywords, document))
        elif isinstance(document, str):
            return [layout.document(tokenizer.encode(document, **keywords))]
        else:
            lines = layout.tokens(tokenizer.encode_parts(document, **keywords))
        return (line + "\n" for line in lines)

    return view


def _json_view(tokenizer: Tokenizer, keywords: Keywords, stages: bool) -> View:
    """Return the view that gives a line of JSON for each document."""
    import msgspec

    row = msgspec.defstruct("Row", tokenry.Token._fields, gc=False)  # a tuple would be an array

    def rows(tokens: list[Token]) -> list[object]:
        return list(starmap(row, tokens))

    def view(document: Document) -> tuple[bytes, bytes]:
        if not stages:
            return to_json(rows(tokenizer.tokenize(_whole(document), **keywords))), b"\n"
        found = _explained(tokenizer, keywords, document)
        lists = {"tokens": rows(found.tokens), "templated": rows(found.templated)}
        return to_json(found._asdict() | lists), b"\n"

    return view


def _explained(tokenizer: Tokenizer, keywords: Keywords, document: Document) -> Explanation:
    found = tokenizer.explain(_whole(document), keywords["allow_special"], keywords["on_unknown"])
    return found if keywords["add_special_tokens"] else found._replace(templated=found.tokens)


def _whole(document: Document) -> str:
    """Join the parts of a document, unless it is too long to hold its tokens' spans."""
    text = ""
    for part in [document] if isinstance(document, str) else document:
        if len(text := text + part) > MAX_EXPLAINED:
            raise ArgumentError(
                f"--stages and --json take documents of up to {MAX_EXPLAINED:,} characters; "
                "divide the text with --lines or --separator"
            )
    return text
