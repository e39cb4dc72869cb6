"""`tokenry words`: the words of documents, as lines, JSON Lines or CoNLL-U."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import click
import msgspec

import tokenry
from tokenry.cli import options
from tokenry.cli.inputs import Inputs
from tokenry.cli.output import Output
from tokenry.cli.seams import passages
from tokenry.cli.spans import Row, conllu_blocks, located
from tokenry.corpus import Reading, documents
from tokenry.text import conllu
from tokenry.text.words.splitter import STYLES, Style, WordSplitter

_LINE_BREAK = re.compile(r"\s*[\n\r]\s*")


class WordRow(Row):
    kind: str


def _entries(path: str | None) -> list[str] | None:
    if path is None:
        return None
    lines = documents(Path(path), Reading(format="text", lines=True))
    return [line.text.strip() for line in lines]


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
    return WordSplitter(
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


splitter = options.bundle(
    "splitter",
    _splitter,
    click.option("-l", "--language", metavar="CODE", default="en", show_default=True),
    click.option(
        "--style", type=click.Choice(STYLES, case_sensitive=False), default="ud", show_default=True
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
    if join + as_json + as_conllu > 1:
        raise click.UsageError("choose one of --join, --json and --conllu")
    form = _joined if join else _json if as_json else word_blocks if as_conllu else _lines
    with output.open() as write:
        for data in form(inputs, splitter):
            write(data.encode(errors="backslashreplace") if isinstance(data, str) else data)


def _on_one_line(tokens: list[str], separator: str) -> str:
    """Join tokens. A line break inside one, as in a multiword, becomes a space."""
    joined = separator.join(tokens)
    if "\r" in joined or joined.count("\n") > separator.count("\n") * (len(tokens) - 1):
        return separator.join(_LINE_BREAK.sub(" ", token) for token in tokens)
    return joined


def _lines(inputs: Inputs, splitter: WordSplitter) -> Iterator[str | bytes]:
    for _, _, parts in inputs.streams():
        for _, passage in passages(parts, splitter.words):
            if tokens := splitter.words(passage):
                yield _on_one_line(tokens, "\n") + "\n"


def _joined(inputs: Inputs, splitter: WordSplitter) -> Iterator[str | bytes]:
    for _, _, parts in inputs.streams():
        before = ""
        for _, passage in passages(parts, splitter.words):
            if tokens := splitter.words(passage):
                yield before + _on_one_line(tokens, " ")
                before = " "
        yield "\n"


def _json(inputs: Inputs, splitter: WordSplitter) -> Iterator[str | bytes]:
    encoder = msgspec.json.Encoder()
    for file, line, offset, passage in located(inputs, splitter.words):
        yield encoder.encode_lines(
            [
                WordRow(file, line, text, offset + start, offset + end, kind)
                for text, start, end, kind in splitter.tokens(passage)
            ]
        )


def word_blocks(
    inputs: Inputs, splitter: WordSplitter, annotate: conllu.Annotate | None = None
) -> Iterator[bytes]:
    return conllu_blocks(inputs, lambda text: _by_sentence(text, splitter), annotate)


def _by_sentence(text: str, splitter: WordSplitter) -> list[list[conllu.Span]]:
    """The spans of each sentence's words. A word belongs to the sentence in which it starts."""
    spans = splitter.spans(text)
    starts = [start for start, _ in tokenry.sentence_spans(text, splitter.language)]
    edges = [0, *(bisect_left(spans, (start,)) for start in starts[1:]), len(spans)]
    return [spans[first:stop] for first, stop in pairwise(edges) if first < stop]
