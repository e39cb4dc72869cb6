"""What the commands that list spans of documents share: their places in JSON, and CoNLL-U."""

from collections.abc import Callable, Iterator
from itertools import count

import msgspec

from tokenry.cli.inputs import Inputs, file_name
from tokenry.cli.seams import passages
from tokenry.text import conllu


class Row(msgspec.Struct, gc=False):
    """A span of the document that starts at `line`. A command may add fields."""

    file: str | None
    line: int
    text: str
    start: int
    end: int


def located(
    inputs: Inputs, split: Callable[[str], list[str]]
) -> Iterator[tuple[str | None, int, int, str]]:
    """Each passage, after its document's file and line, and its offset in that document."""
    for file, line, parts in inputs.streams():
        name = file_name(file) and file.encode(errors="backslashreplace").decode()
        for offset, passage in passages(parts, split):
            yield name, line, offset, passage


def conllu_blocks(
    inputs: Inputs,
    by_sentence: Callable[[str], list[list[conllu.Span]]],
    annotate: conllu.Annotate | None = None,
) -> Iterator[bytes]:
    """Each sentence as CoNLL-U. `by_sentence` gives the spans of each one's words in a text."""

    def sentences(text: str) -> list[str]:
        return [text[spans[0][0] : spans[-1][1]] for spans in by_sentence(text)]

    numbers = count(1)
    for _, _, parts in inputs.streams():
        heading = "# newdoc\n"
        for _, passage in passages(parts, sentences):
            for spans in by_sentence(passage):
                block = heading + conllu.write(passage, spans, next(numbers), annotate)
                yield block.encode(errors="backslashreplace")
                heading = ""
