"""`tokenry ngrams`: the n-grams of documents, counted or ranked as collocations."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import click

import tokenry
from tokenry.cli import options
from tokenry.cli.inputs import Inputs
from tokenry.cli.output import Output
from tokenry.cli.seams import passages
from tokenry.cli.terminal import visible
from tokenry.cli.words import splitter
from tokenry.text.multiwords import MAX_WORDS, SCORES, Score, ranked
from tokenry.text.ngrams import MAX_N
from tokenry.text.words import WordSplitter

Gram = tuple[str, ...]


@click.command()
@click.option("-n", type=click.IntRange(1, MAX_N), default=2, show_default=True, help="The length.")
@click.option("--characters", is_flag=True, help="Of graphemes, not of words.")
@click.option("--count", is_flag=True, help="Write each once, with its count, the commonest first.")
@click.option("--score", type=click.Choice(list(SCORES)), help="Rank them as collocations.")
@click.option(
    "--min-frequency",
    type=click.IntRange(1),
    metavar="N",
    help="Count, and leave out the rarer.  [default: 1, or 3 with --score]",
)
@click.option("--top", type=click.IntRange(1), metavar="N", help="Count, and write the first N.")
@splitter
@options.inputs
@options.as_json
@options.output
def ngrams(
    n: int,
    characters: bool,
    count: bool,
    score: Score | None,
    min_frequency: int | None,
    top: int | None,
    splitter: WordSplitter,
    inputs: Inputs,
    as_json: bool,
    output: Output,
) -> None:
    """Write every N words in a row, one n-gram a line. None spans two documents.

    Counts and scores come before the n-gram, separated by tabs.

    \b
    tokenry ngrams -n 3 --top 20 --drop-punctuation book.txt
    tokenry ngrams --score likelihood --top 100 book.txt
    """
    if score and not 2 <= n <= MAX_WORDS:
        raise click.UsageError(f"--score needs -n from 2 to {MAX_WORDS}")
    split = tokenry.graphemes if characters else splitter.words
    rows: Iterable[tuple[Gram, *tuple[float, ...]]]
    if score:
        counts = Counter(_grams(inputs, split, range(1, n + 1)))
        rows = ranked(counts, n, score, min_frequency or 3)
    elif count or top or min_frequency:
        commonest = Counter(_grams(inputs, split, [n])).most_common(top)
        rows = [row for row in commonest if row[1] >= (min_frequency or 1)]
    else:
        rows = zip(_grams(inputs, split, [n]))
    rows = islice(rows, top)
    if as_json:
        output.json(dict(zip(("ngram", "frequency", "score"), row, strict=False)) for row in rows)
    else:
        output.lines(_blocks(rows, "" if characters else " "))


def _grams(
    inputs: Inputs, split: Callable[[str], list[str]], sizes: Iterable[int]
) -> Iterator[Gram]:
    for _, _, parts in inputs.streams():
        before: list[str] = []
        for _, passage in passages(parts, split):
            tokens = split(passage)
            for size in sizes:
                yield from tokenry.ngrams(before[max(0, len(before) + 1 - size) :] + tokens, size)
            before = (before + tokens)[-max(sizes) :]


def _blocks(rows: Iterable[tuple[Gram, *tuple[float, ...]]], separator: str) -> Iterator[str]:
    """Lines, many at a time. A tab or line end in an n-gram is spelled out."""
    rows = iter(rows)
    while block := list(islice(rows, 4096)):
        lines = [separator.join(row[0]) for row in block]
        lines = [line if line.isprintable() else visible(line) for line in lines]
        if len(block[0]) > 1:
            figures = ("\t".join(str(round(figure, 3)) for figure in row[1:]) for row in block)
            lines = list(map("\t".join, zip(figures, lines, strict=True)))
        yield "\n".join(lines)
