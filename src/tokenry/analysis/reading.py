"""A corpus as batches of text, each of bounded size."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tokenry.corpus import Block, Corpus
from tokenry.progress import ProgressCallback

PASSAGE = 2_000_000  # characters of one document that are held at once


class Passages(NamedTuple):
    """Whole documents of a file, or one passage of a long one, which may continue the last."""

    file: str
    texts: list[str]
    lines: Sequence[int] = ()  # on which the documents start, until some are left out
    continues: bool = False

    def as_parallel_lines(self) -> "Passages":
        """Without blank lines. A file that seems to be one line may end its lines with CR."""
        is_one_line = list(self.lines) == [1] and "\n" not in self.texts[0]
        texts = self.texts[0].split("\r") if is_one_line else self.texts
        return self._replace(texts=[text for text in texts if text.strip()])

    def with_lf(self) -> list[str]:
        return [text.replace("\r\n", "\n") for text in self.texts]


def passages(corpus: Corpus, progress: ProgressCallback | None = None) -> Iterator[Passages]:
    for item in corpus.items(progress):
        if isinstance(item, Block):
            yield Passages(item.file, item.texts, item.lines)
        else:
            for number, text in enumerate(recut(item.parts, PASSAGE)):
                yield Passages(item.file, [text], item.lines, number > 0)


def recut(parts: Iterable[str], size: int) -> Iterator[str]:
    """The same text in passages of at most `size`, which end with a paragraph, line or word.

    >>> list(recut(["one two", " three"], 9))
    ['one two', ' three']
    """
    held = ""
    for part in parts:
        held, start = held + part, 0
        while len(held) - start > size:
            end = _last_break(held, start + size // 2, start + size)
            yield held[start:end]
            start = end
        held = held[start:]
    if held:
        yield held


def _last_break(text: str, low: int, high: int) -> int:
    for mark in ("\n\n", "\n\r\n", "\n", "。"):
        if (found := text.rfind(mark, low, high)) >= 0:
            return found + len(mark)
    return found if (found := text.rfind(" ", low, high)) > 0 else high
