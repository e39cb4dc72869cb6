"""`tokenry sentences`: the sentences of documents, as lines, JSON Lines or CoNLL-U."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

import click

import tokenry
from tokenry.cli import options
from tokenry.cli.word_lists import entries

if TYPE_CHECKING:
    from tokenry.cli.inputs import Inputs
    from tokenry.cli.output import Output


@click.command()
@options.language
@click.option("--model", metavar="FILE", help="Your own model, from tokenry.train_boundaries.")
@click.option("--abbreviations", metavar="FILE", help="Words that end no sentence, one a line.")
@options.inputs
@options.as_json
@click.option("--conllu", "as_conllu", is_flag=True, help="Write CoNLL-U, with the words.")
@options.output
def sentences(
    language: str,
    model: str | None,
    abbreviations: str | None,
    inputs: Inputs,
    as_json: bool,
    as_conllu: bool,
    output: Output,
) -> None:
    """Split documents into sentences, and write one a line.

    JSON gives a line for each sentence: its document's file and line, and its text and span.

    \b
    tokenry sentences --language de --json novel.txt
    """
    options.at_most_one(json=as_json, conllu=as_conllu)
    boundaries = None if model is None else tokenry.load_boundaries(model)
    words = tuple(filter(None, entries(abbreviations) or ()))
    split = partial(tokenry.sentences, language=language, model=boundaries, abbreviations=words)
    spans = partial(tokenry.sentence_spans, **split.keywords)
    split("")  # a wrong option is refused before any input is awaited
    groups = inputs.text_groups(split, finer=lambda text: tokenry.words(text, language))
    if as_conllu:
        from tokenry.cli import conllu

        output.write(conllu.blocks(inputs, conllu.sentences_first(spans, language)))
    elif as_json:
        from tokenry.cli.spans import json_lines

        output.write(json_lines(group, spans) for group in groups)
    else:
        output.write(_lines(group.texts, split) for group in groups)


def _lines(texts: list[str], split: Callable[[str], list[str]]) -> str:
    """Return the texts' sentences, one a line. A sentence that was wrapped is joined by spaces."""
    wrapped = map(str.splitlines, chain.from_iterable(map(split, texts)))
    lines = [each[0] if len(each) == 1 else " ".join(map(str.strip, each)) for each in wrapped]
    return "\n".join([*lines, ""])
