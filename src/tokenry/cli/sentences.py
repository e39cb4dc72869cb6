"""`tokenry sentences`: the sentences of documents, as lines, JSON Lines or CoNLL-U."""

from collections.abc import Iterator
from typing import NamedTuple

import click
import msgspec

import tokenry
from tokenry.cli import options
from tokenry.cli.inputs import Inputs
from tokenry.cli.output import Output
from tokenry.cli.seams import passages
from tokenry.cli.spans import Row, conllu_blocks, located
from tokenry.text import conllu
from tokenry.text.boundaries.model import BoundaryModel


class Splitter(NamedTuple):
    language: str
    model: BoundaryModel | None

    def texts(self, text: str) -> list[str]:
        return tokenry.sentences(text, self.language, model=self.model)

    def spans(self, text: str) -> list[conllu.Span]:
        return tokenry.sentence_spans(text, self.language, model=self.model)


@click.command()
@click.option("-l", "--language", metavar="CODE", default="en", show_default=True)
@click.option("--model", metavar="FILE", help="Your own model, from tokenry.train_boundaries.")
@options.inputs
@options.as_json
@click.option("--conllu", "as_conllu", is_flag=True, help="Write CoNLL-U, with the words.")
@options.output
def sentences(
    language: str, model: str | None, inputs: Inputs, as_json: bool, as_conllu: bool, output: Output
) -> None:
    """Split documents into sentences, and write one a line.

    JSON gives a line for each sentence: its document's file and line, and its text and span.

    \b
    tokenry sentences --language de --json novel.txt
    """
    if as_json and as_conllu:
        raise click.UsageError("choose one of --json and --conllu")
    splitter = Splitter(language, None if model is None else tokenry.load_boundaries(model))
    splitter.texts("")  # a wrong option is refused before any input is awaited
    form = _json if as_json else _conllu if as_conllu else _lines
    with output.open() as write:
        for data in form(inputs, splitter):
            write(data)


def _lines(inputs: Inputs, splitter: Splitter) -> Iterator[bytes]:
    for _, _, parts in inputs.streams():
        for _, passage in passages(parts, splitter.texts):
            lines = [_unwrapped(sentence) + "\n" for sentence in splitter.texts(passage)]
            yield "".join(lines).encode(errors="backslashreplace")


def _unwrapped(sentence: str) -> str:
    return " ".join(map(str.strip, sentence.splitlines()))


def _json(inputs: Inputs, splitter: Splitter) -> Iterator[bytes]:
    encoder = msgspec.json.Encoder()
    for file, line, at, text in located(inputs, splitter.texts):
        rows = [Row(file, line, text[a:b], at + a, at + b) for a, b in splitter.spans(text)]
        yield encoder.encode_lines(rows)


def _conllu(inputs: Inputs, splitter: Splitter) -> Iterator[bytes]:
    word_spans = tokenry.WordSplitter(splitter.language).spans

    def by_sentence(text: str) -> list[list[conllu.Span]]:
        return [
            [(start + a, start + b) for a, b in spans]
            for start, end in splitter.spans(text)
            if (spans := word_spans(text[start:end]))
        ]

    return conllu_blocks(inputs, by_sentence)
