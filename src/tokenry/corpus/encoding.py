"""Encoding a corpus's items, with errors that say which document is at fault."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from tokenry.corpus.corpus import STRINGS
from tokenry.corpus.items import Block, Item, LongDocument, with_long_documents
from tokenry.errors import EncodeError

if TYPE_CHECKING:
    from tokenry.corpus.workers import Job
    from tokenry.tokenizer import Tokenizer

T = TypeVar("T")

BRIEF = 1 << 16  # characters that take less time to encode than to hand to a thread
_DEFAULTS = {"add_special_tokens": True, "allow_special": False, "on_unknown": "error"}


class Rows(NamedTuple):
    """As in a `Batch`, but with no need to import NumPy."""

    ids: memoryview
    bounds: memoryview


def unspelled(error: EncodeError, file: str, line: int) -> EncodeError:
    """Say which document it is. Strings are counted from 1, as lines are."""
    place = f"document {line}" if file == STRINGS.name else f"{file!r}, the document at line {line}"
    return EncodeError(f"{place}: {error}")


class Encoder(NamedTuple):
    """`options` are those of `encode`. `lines_before(file)` is where the items' lines start."""

    tokenizer: Tokenizer
    options: Mapping[str, Any]
    lines_before: Callable[[str], int] = lambda file: 0

    def block(self, block: Block, threads: int | None = 1) -> Rows:
        engine = self.tokenizer._engine
        options = engine.options(**{**_DEFAULTS, **self.options})
        try:
            result = engine.encode_batch(block.texts, options, threads)
        except EncodeError:
            for text, line in zip(block.texts, block.lines, strict=True):
                with self._naming(block.file, line):
                    self.tokenizer.count(text, **self.options)
            raise
        return Rows(memoryview(result.ids).cast("i"), memoryview(result.ends).cast("q"))

    def document(self, document: LongDocument, threads: int | None = 1) -> Iterator[memoryview]:
        with self._naming(document.file, document.line):
            yield from self.tokenizer.encode_parts(document.parts, threads, **self.options)

    @contextmanager
    def _naming(self, file: str, line: int) -> Iterator[None]:
        try:
            yield
        except EncodeError as error:
            raise unspelled(error, file, line + self.lines_before(file)) from None


def encoded(
    job: Job, items: Iterable[tuple[T, Item]], tokenizer: Tokenizer, options: Mapping[str, Any]
) -> Iterator[tuple[T, Rows | Iterator[memoryview]]]:
    """Each item's label and ids, in order. With threads to spare, reading runs ahead."""
    encoder = Encoder(tokenizer, options, job.lines_before)
    waiting: deque[tuple[T, Future[Rows]]] = deque()

    def finished(leaving: int) -> Iterator[tuple[T, Rows]]:
        while len(waiting) > leaving:
            label, future = waiting.popleft()
            yield label, future.result()

    pool = ThreadPoolExecutor(job.pool.count if job.pool else 1)
    try:
        for label, whole in items:
            for item in with_long_documents(whole):
                if isinstance(item, LongDocument):
                    yield from finished(0)
                    item.parts = _ahead(item.parts, job, pool)
                    yield label, encoder.document(item, job.threads)
                elif job.threads == 1 or item.characters < BRIEF:
                    yield from finished(0)
                    yield label, encoder.block(item)
                else:
                    waiting.append((label, pool.submit(encoder.block, item)))
                    yield from finished(2 * job.threads)
        yield from finished(0)
    finally:  # its threads write nothing, and one may be waiting on a silent pipe
        pool.shutdown(wait=False, cancel_futures=True)


def _ahead(parts: Iterator[str], job: Job, pool: ThreadPoolExecutor) -> Iterator[str]:
    """Read the next parts while the caller encodes these. A few at a time share out evenly."""

    def read() -> list[str]:
        job.progress(0)  # which ends a job that is stopped
        return list(islice(parts, 4))

    if job.threads == 1:
        yield from map("".join, iter(read, []))
        return
    coming = pool.submit(read)
    while some := coming.result():
        coming = pool.submit(read)
        yield "".join(some)
