"""Encoding a corpus's jobs, with errors that say which document is at fault."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from tokenry.corpus.corpus import STRINGS
from tokenry.errors import EncodeError

if TYPE_CHECKING:
    from tokenry.corpus.jobs import Job
    from tokenry.engine.engine import Result
    from tokenry.tokenizer import Tokenizer


def in_document(error: EncodeError, file: str, line: int) -> EncodeError:
    """Return the error with its document named. Strings are counted from 1, as lines are."""
    place = f"document {line}" if file == STRINGS.name else f"{file!r}, the document at line {line}"
    return error.within(place)


class JobEncoder:
    """Encodes jobs into ids of `id_size` bytes each: 4, 2, or 0 to keep only their number.

    `keywords` are those of `Tokenizer.encode`. `marks` are the ids to put before and after each
    document, in place of the template's.
    """

    def __init__(
        self,
        tokenizer: Tokenizer,
        keywords: Mapping[str, Any],
        id_size: int = 4,
        marks: tuple[Iterable[int], Iterable[int]] | None = None,
    ) -> None:
        self._encode = tokenizer._narrow_encoder(id_size, marks, **keywords)
        self.find_cut = tokenizer._last_cut

    def encode(
        self,
        job: Job,
        lines_before: Callable[[int], int] = lambda slice: 0,
        threads: int | None = 1,
    ) -> Result:
        """Return a job's ids. If that fails, find the first document that is at fault.

        `lines_before` gives the number of a file's lines before the slice with some number.
        """
        encode = partial(self._encode, threads=threads, opens=job.opens, closes=job.closes)
        try:
            return encode(job.texts())
        except EncodeError:
            for slice, block in zip(job.slices, job.blocks, strict=True):
                for text, line in zip(block.texts, block.lines, strict=True):
                    try:
                        encode([text])
                    except EncodeError as error:
                        raise in_document(error, block.file, line + lines_before(slice)) from None
            raise
