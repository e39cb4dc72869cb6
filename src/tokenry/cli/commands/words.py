"""`tokenry words`: the words of documents, as lines, JSON Lines or CoNLL-U."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain, filterfalse
from typing import TYPE_CHECKING

import click

import tokenry
from tokenry.cli import choices, options
from tokenry.cli.output import to_json

if TYPE_CHECKING:
    from tokenry import WordSplitter
    from tokenry.cli.inputs import Inputs
    from tokenry.cli.output import Output
    from tokenry.corpus.items import TextGroup
    from tokenry.text.words.splitter import Style

_LINE_BREAK = re.compile(r"\s*[\n\r]\s*")
_FIGURE = re.compile(r"-?[0-9.]+")


def _entries(path: str | None) -> list[str] | None:
    """The entries of a file with one on each line, however its lines end."""
    if path is None:
        return None
    from io import StringIO
    from pathlib import Path

    from tokenry.corpus import Reading, documents

    files = documents(Path(path), Reading(format="text"))
    return [_entry(line) for file in files for line in StringIO(file.text, newline=None)]


def _entry(line: str) -> str:
    """Of columns between tabs, the first that is not a count or a score, as `ngrams` writes."""
    columns = line.strip().split("\t")
    return next(filterfalse(_FIGURE.fullmatch, columns), columns[-1]).strip()


def _splitter(
    language: str,
    style: Style,
    pattern: str | None,
    keep_clitics: bool,
    keep_hyphens: bool,
    drop_punctuation: bool,
    drop_disfluencies: bool,
    multiwords: str | None,
    dictionary: str | None,
    rules: str | None,
    model: str | None,
) -> WordSplitter:
    return tokenry.WordSplitter(
        language,
        style,
        pattern=pattern,
        keep_clitics=keep_clitics,
        keep_hyphens=keep_hyphens,
        drop_punctuation=drop_punctuation,
        drop_disfluencies=drop_disfluencies,
        multiwords=_entries(multiwords),
        dictionary=_entries(dictionary),
        rules=rules,
        model=None if model is None else tokenry.load_boundaries(model),
    )


splitter = options.option_group(
    "splitter",
    _splitter,
    options.language,
    click.option(
        "--style",
        type=click.Choice(choices.STYLES, case_sensitive=False),
        default="ud",
        show_default=True,
    ),
    click.option("--pattern", metavar="REGEX", help="The words are this pattern's matches."),
    click.option("--keep-clitics", is_flag=True, help="Keep words such as don't whole."),
    click.option("--keep-hyphens", is_flag=True, help="Keep hyphenated words whole."),
    click.option("--drop-punctuation", is_flag=True, help="Leave out punctuation."),
    click.option("--drop-disfluencies", is_flag=True, help="In speech, leave out uh and main-."),
    click.option("--multiwords", metavar="FILE", help="Expressions to join, one a line."),
    click.option("--dictionary", metavar="FILE", help="Words to keep whole, one a line."),
    click.option("--rules", metavar="FILE", help="A TOML table of your own rules."),
    click.option("--model", metavar="FILE", help="Your own model for scripts without spaces."),
)


@click.command()
@splitter
@options.inputs
@click.option("--join", is_flag=True, help="Write a line for each document, with spaces between.")
@options.as_json
@click.option("--conllu", "as_conllu", is_flag=True, help="Write CoNLL-U.")
@options.output
def words(
    splitter: WordSplitter,
    inputs: Inputs,
    join: bool,
    as_json: bool,
    as_conllu: bool,
    output: Output,
) -> None:
    """Split documents into words, and write one a line.

    JSON gives a line for each word: its document's file and line, and its text, span and kind.

    \b
    tokenry words --language de --conllu novel.txt
    tokenry words --style social --lines --join posts.txt
    """
    options.at_most_one(join=join, json=as_json, conllu=as_conllu)
    groups = inputs.text_groups(splitter.words)
    if as_conllu:
        from tokenry.cli import conllu

        output.write(conllu.blocks(inputs, conllu.words_first(splitter)))
    elif as_json:
        from tokenry.cli.spans import json_lines

        kind = cache(lambda kind: b',"kind":' + to_json(kind))
        output.write(json_lines(group, splitter.tokens, kind) for group in groups)
    else:
        output.write((_joined if join else _lines)(groups, splitter.words))


def _lines(groups: Iterable[TextGroup], split: Callable[[str], list[str]]) -> Iterator[str]:
    for group in groups:
        tokens = [*chain.from_iterable(map(split, group.texts)), ""]
        lines = "\n".join(tokens)
        if "\r" in lines or lines.count("\n") >= len(tokens):
            lines = "\n".join(map(_unbroken, tokens))
        yield lines


def _joined(groups: Iterable[TextGroup], split: Callable[[str], list[str]]) -> Iterator[str]:
    before = ""  # a space, once a long document has had a word
    for group in groups:
        rows = list(map(" ".join, map(split, group.texts)))
        lines = "\n".join(rows)
        if "\r" in lines or lines.count("\n") >= len(rows):
            lines = "\n".join(" ".join(map(_unbroken, split(text))) for text in group.texts)
        yield (lines and before + lines) + "\n" * group.is_last
        before = "" if group.is_last else " " if lines else before


def _unbroken(token: str) -> str:
    """A line break inside a token, as in a multiword, becomes a space."""
    return _LINE_BREAK.sub(" ", token) if "\n" in token or "\r" in token else token
