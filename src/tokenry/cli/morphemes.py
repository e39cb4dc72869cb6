"""`tokenry morphemes`: the roots and affixes of each word, as lines, JSON Lines or CoNLL-U."""

from collections.abc import Iterator

import click
import msgspec

from tokenry.cli import options
from tokenry.cli.inputs import Inputs
from tokenry.cli.output import Output
from tokenry.cli.seams import passages
from tokenry.cli.spans import Row, located
from tokenry.cli.words import word_blocks
from tokenry.text import morphology
from tokenry.text.words.splitter import WordSplitter


class AnalysedRow(Row):
    morphemes: list[dict[str, object]]


@click.command()
@click.option("-l", "--language", metavar="CODE", help="en or ta (Tamil).  [default: by script]")
@options.inputs
@options.as_json
@click.option("--conllu", "as_conllu", is_flag=True, help="Write CoNLL-U: lemmas and features.")
@options.output
def morphemes(
    language: str | None, inputs: Inputs, as_json: bool, as_conllu: bool, output: Output
) -> None:
    """Write each word on a line, with its morphemes and their labels, separated by tabs.

    JSON gives a line for each word, with its span in the document and its morphemes' in the word.

    \b
    tokenry morphemes --language ta --text 'மரங்களை வெட்டாதே'
    tokenry morphemes --language ta --conllu story.txt
    """
    if as_json and as_conllu:
        raise click.UsageError("choose one of --json and --conllu")
    if language is not None:
        morphology.analyser(language)  # which names the languages that it has
    splitter = WordSplitter(language or "en")
    if as_conllu:
        blocks = word_blocks(inputs, splitter, lambda word: _columns(word, language))
    else:
        blocks = (_json if as_json else _lines)(inputs, splitter, language)
    with output.open() as write:
        for block in blocks:
            write(block)


def _columns(word: str, language: str | None) -> tuple[str, str]:
    """A token with a space in it, such as a telephone number, is its own lemma."""
    lemma, features = morphology.lemmatize(word, language) if word.split() == [word] else (word, {})
    return lemma, "|".join(f"{name}={value}" for name, value in features.items()) or "_"


def _lines(inputs: Inputs, splitter: WordSplitter, language: str | None) -> Iterator[bytes]:
    def line(word: str) -> str:
        found = morphology.morphemes(word, language)
        columns = word.split(), [part.text for part in found], [part.label for part in found]
        return "\t".join(map(" ".join, columns)) + "\n"

    for _, _, parts in inputs.streams():
        for _, passage in passages(parts, splitter.words):
            words = splitter.words(passage)
            lines = {word: line(word) for word in set(words)}
            yield "".join(map(lines.__getitem__, words)).encode(errors="backslashreplace")


def _json(inputs: Inputs, splitter: WordSplitter, language: str | None) -> Iterator[bytes]:
    def analysis(word: str) -> list[dict[str, object]]:
        return [part._asdict() for part in morphology.morphemes(word, language)]

    encoder = msgspec.json.Encoder()
    for file, line, offset, passage in located(inputs, splitter.words):
        rows = [
            AnalysedRow(file, line, word, offset + start, offset + end, analysis(word))
            for word, start, end, _ in splitter.tokens(passage)
        ]
        yield encoder.encode_lines(rows)
