"""What was read from each file, added up over its slices."""

from collections.abc import Iterable, Iterator

import msgspec

from tokenry.corpus.items import Block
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

    def add(self, block: Block, opens: bool) -> None:
        """Count all of a block but its tokens. A passage is a document only if it `opens` one."""
        self.documents += len(block.lines) if opens else 0
        self.characters += block.characters
        self.newlines += block.newlines
        if block.skipped:
            self.skipped.extend(block.skipped)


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
