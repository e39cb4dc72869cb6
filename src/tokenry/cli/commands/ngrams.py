"""`tokenry ngrams`: the n-grams of documents, counted or ranked as collocations."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, TypeVar

import click

import tokenry
from tokenry.cli import choices, options
from tokenry.cli.word_options import splitter
from tokenry.display import visible

if TYPE_CHECKING:
    from tokenry import WordSplitter
    from tokenry.cli.inputs import Inputs
    from tokenry.cli.output import Output
    from tokenry.text.multiwords import Score

T = TypeVar("T")
Gram = tuple[str, ...]
Row = tuple[Gram, int] | tuple[Gram, int, float]  # with its frequency, and perhaps its score


@click.command()
@click.option(
    "-n",
    type=click.IntRange(1, choices.MAX_N),
    default=2,
    show_default=True,
    help="The length of an n-gram.",
)
@click.option("--characters", is_flag=True, help="Make n-grams of graphemes, not of words.")
@click.option("--count", is_flag=True, help="Write each once, with its count, the commonest first.")
@click.option("--score", type=click.Choice(choices.SCORES), help="Rank them as collocations.")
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
    if score and not 2 <= n <= choices.MAX_WORDS:
        raise click.UsageError(f"--score needs -n from 2 to {choices.MAX_WORDS}")
    split = tokenry.graphemes if characters else splitter.words
    grams = chain.from_iterable(_grams(inputs, split, range(1 if score else n, n + 1)))
    separator = "" if characters else " "
    if not (score or count or top or min_frequency):
        if as_json:
            output.json({"ngram": gram} for gram in grams)
        else:
            output.lines("\n".join(_lines(some, separator)) for some in _batches(grams))
        return
    rows = _ranked(Counter(grams), n, score, min_frequency, top)
    if as_json:
        output.json(dict(zip(("ngram", "frequency", "score"), row, strict=False)) for row in rows)
    else:
        output.lines(_with_figures(some, separator) for some in _batches(rows))


def _grams(
    inputs: Inputs, split: Callable[[str], list[str]], sizes: range
) -> Iterator[Iterable[Gram]]:
    """Give the n-grams of each of the `sizes`, for one group of texts at a time.

    The tokens of a group go in one list, with an empty token after each document. An n-gram that
    holds one is dropped, so none spans two documents. A group starts with the last tokens of the
    one before, for the n-grams that span two passages.
    """
    tokens: list[str] = []
    for group in inputs.text_groups(split):
        tokens = tokens[-sizes[-1] :]
        before = len(tokens)
        for text in group.texts:
            tokens += split(text)
            if group.is_last:
                tokens.append("")
        for size in sizes:
            first = max(0, before + 1 - size)
            columns = (islice(tokens, first + place, None) for place in range(size))
            yield filter(all, zip(*columns, strict=False))


def _ranked(
    counts: Counter[Gram], n: int, score: Score | None, least: int | None, top: int | None
) -> Sequence[Row]:
    """Return the `top` rows of those seen at least `least` times, by score or else by count."""
    if score is None:
        return [row for row in counts.most_common(top) if row[1] >= (least or 1)]
    from tokenry.text.multiwords import ranked

    return ranked(counts, n, score, least or 3)[:top]


def _batches(items: Iterable[T]) -> Iterator[list[T]]:
    items = iter(items)
    return iter(lambda: list(islice(items, 1024)), [])


def _lines(grams: Iterable[Gram], separator: str) -> list[str]:
    """Return each n-gram as a line, with any tab or line end in it spelled out."""
    lines = list(map(separator.join, grams))
    return lines if "".join(lines).isprintable() else list(map(visible, lines))


def _with_figures(rows: list[Row], separator: str) -> str:
    """Return a line for each row: its frequency, any score, and its n-gram, between tabs."""
    grams, frequencies, *scores = zip(*rows, strict=True)
    figures = map(str, frequencies), *([str(round(one, 3)) for one in each] for each in scores)
    return "\n".join(map("\t".join, zip(*figures, _lines(grams, separator), strict=True)))
