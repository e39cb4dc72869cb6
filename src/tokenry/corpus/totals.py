"""What was read from each file, added up over its slices."""

from collections.abc import Iterable, Iterator

import msgspec

from tokenry.corpus.items import Block, Item
from tokenry.corpus.skips import Skips


class FileTotals(msgspec.Struct):
    """What was read from one file, or from one slice of it.

    `continues` is true for every slice of a file but the first.
    """

    file: str
    continues: bool = False
    documents: int = 0
    characters: int = 0
    tokens: int = 0
    newlines: int = 0
    skipped: Skips = msgspec.field(default_factory=Skips)

    def watch(self, items: Iterable[Item]) -> Iterator[Item]:
        """Pass on the items that hold documents, and count everything but their tokens."""
        for item in items:
            if isinstance(item, Block):
                self.documents += len(item.texts)
                self.characters += item.characters
                self.newlines += item.newlines
                if item.skipped:
                    self.skipped.extend(item.skipped)
                if item.texts:
                    yield item
            else:
                self.documents += 1
                item.parts = parts = map(self._measured, item.parts)
                yield item
                for _ in parts:  # count whatever the caller did not read
                    pass

    def _measured(self, part: str) -> str:
        self.characters += len(part)
        return part


def by_file(file_totals: Iterable[FileTotals]) -> Iterator[FileTotals]:
    """Merge the file_totals of consecutive slices, and count lines from the start of the file."""
    total = None
    for totals in file_totals:
        if total is None or not totals.continues:
            if total is not None:
                yield total
            total = FileTotals(totals.file)
        total.skipped.add_after(total.newlines, totals.skipped)
        total.documents += totals.documents
        total.characters += totals.characters
        total.tokens += totals.tokens
        total.newlines += totals.newlines
    if total is not None:
        yield total
