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
    from tokenry.batch import Batch
    from tokenry.corpus.workers import PortionTask
    from tokenry.tokenizer import Tokenizer

T = TypeVar("T")

BRIEF = 1 << 16  # characters that take less time to encode than to hand to a thread


def in_document(error: EncodeError, file: str, line: int) -> EncodeError:
    """Say which document it is. Strings are counted from 1, as lines are."""
    place = f"document {line}" if file == STRINGS.name else f"{file!r}, the document at line {line}"
    return error.within(place)


class ItemEncoder(NamedTuple):
    """`options` are those of `encode`. `lines_before(file)` is where the items' lines start."""

    tokenizer: Tokenizer
    options: Mapping[str, Any]
    lines_before: Callable[[str], int] = lambda file: 0

    def block(self, block: Block, threads: int | None = 1) -> Batch:
        try:
            return self.tokenizer.encode_batch(block.texts, threads=threads, **self.options)
        except EncodeError:
            for text, line in zip(block.texts, block.lines, strict=True):
                with self._naming(block.file, line):
                    self.tokenizer.count(text, **self.options)
            raise

    def document(self, document: LongDocument, threads: int | None = 1) -> Iterator[memoryview]:
        with self._naming(document.file, document.line):
            yield from self.tokenizer.encode_parts(document.parts, threads, **self.options)

    @contextmanager
    def _naming(self, file: str, line: int) -> Iterator[None]:
        try:
            yield
        except EncodeError as error:
            raise in_document(error, file, line + self.lines_before(file)) from None


def encoded(
    task: PortionTask,
    items: Iterable[tuple[T, Item]],
    tokenizer: Tokenizer,
    options: Mapping[str, Any],
) -> Iterator[tuple[T, Batch | Iterator[memoryview]]]:
    """Each item's label and ids, in order. With threads to spare, reading runs ahead."""
    encoder = ItemEncoder(tokenizer, options, task.lines_before)
    waiting: deque[tuple[T, Future[Batch]]] = deque()

    def finished(leaving: int) -> Iterator[tuple[T, Batch]]:
        while len(waiting) > leaving:
            label, future = waiting.popleft()
            yield label, future.result()

    pool = ThreadPoolExecutor(task.pool.count if task.pool else 1)
    try:
        for label, whole in items:
            for item in with_long_documents(whole):
                if isinstance(item, LongDocument):
                    yield from finished(0)
                    item.parts = _ahead(item.parts, task, pool)
                    yield label, encoder.document(item, task.threads)
                elif task.threads == 1 or item.characters < BRIEF:
                    yield from finished(0)
                    yield label, encoder.block(item)
                else:
                    waiting.append((label, pool.submit(encoder.block, item)))
                    yield from finished(2 * task.threads)
        yield from finished(0)
    finally:  # its threads write nothing, and one may be waiting on a silent pipe
        pool.shutdown(wait=False, cancel_futures=True)


def _ahead(parts: Iterator[str], task: PortionTask, pool: ThreadPoolExecutor) -> Iterator[str]:
    """Read the next parts while the caller encodes these. A few at a time share out evenly."""

    def read() -> list[str]:
        task.progress(0)  # which ends a job that is stopped
        return list(islice(parts, 4))

    if task.threads == 1:
        yield from map("".join, iter(read, []))
        return
    coming = pool.submit(read)
    while some := coming.result():
        coming = pool.submit(read)
        yield "".join(some)
