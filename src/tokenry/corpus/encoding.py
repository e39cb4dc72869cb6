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

# A block with fewer characters takes less time to encode than to hand to a thread.
SMALL_BLOCK = 1 << 16
PARTS_JOINED = 4  # parts of a long document that are encoded at once, so that threads share them


def in_document(error: EncodeError, file: str, line: int) -> EncodeError:
    """Return the error with its document named. Strings are counted from 1, as lines are."""
    place = f"document {line}" if file == STRINGS.name else f"{file!r}, the document at line {line}"
    return error.within(place)


class ItemEncoder(NamedTuple):
    """Encodes blocks and long documents, and names the document in any `EncodeError`.

    `options` are those of `Tokenizer.encode`. If the items count their lines from the middle of a
    file, `lines_before(file)` gives the number of lines before that place.
    """

    tokenizer: Tokenizer
    options: Mapping[str, Any]
    lines_before: Callable[[str], int] = lambda file: 0

    def block(self, block: Block, threads: int | None = 1) -> Batch:
        """Return the ids of a block. If that fails, find the first document that is at fault."""
        try:
            return self.tokenizer.encode_batch(block.texts, threads=threads, **self.options)
        except EncodeError:
            for text, line in zip(block.texts, block.lines, strict=True):
                with self._naming(block.file, line):
                    self.tokenizer.count(text, **self.options)
            raise

    def document(self, document: LongDocument, threads: int | None = 1) -> Iterator[memoryview]:
        """Give the ids of a long document, some at a time."""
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
    """Encode items that each come with a label, and give the labels and ids in order.

    A block gives a `Batch`. A long document gives an iterator, which must be used up before the
    next result is taken. While the task has threads to spare, they encode the next blocks as this
    one reads.
    """
    encoder = ItemEncoder(tokenizer, options, task.lines_before)
    waiting: deque[tuple[T, Future[Batch]]] = deque()

    def finished(leaving: int) -> Iterator[tuple[T, Batch]]:
        """Give the oldest results, until only `leaving` are still waiting."""
        while len(waiting) > leaving:
            label, future = waiting.popleft()
            yield label, future.result()

    pool = ThreadPoolExecutor(task.pool.count if task.pool else 1)
    try:
        for label, whole in items:
            for item in with_long_documents(whole):
                if isinstance(item, LongDocument):
                    yield from finished(0)
                    item.parts = _read_ahead(item.parts, task, pool)
                    yield label, encoder.document(item, task.threads)
                elif task.threads == 1 or item.characters < SMALL_BLOCK:
                    yield from finished(0)
                    yield label, encoder.block(item)
                else:
                    waiting.append((label, pool.submit(encoder.block, item)))
                    yield from finished(2 * task.threads)
        yield from finished(0)
    finally:
        # There is no need to wait, as the threads write nothing. One may be stuck on a silent pipe.
        pool.shutdown(wait=False, cancel_futures=True)


def _read_ahead(parts: Iterator[str], task: PortionTask, pool: ThreadPoolExecutor) -> Iterator[str]:
    """Give the parts joined a few at a time, and read the next while these are encoded."""

    def read() -> list[str]:
        task.progress(0)  # this raises if the workers have been stopped
        return list(islice(parts, PARTS_JOINED))

    if task.threads == 1:
        yield from map("".join, iter(read, []))
        return
    coming = pool.submit(read)
    while some := coming.result():
        coming = pool.submit(read)
        yield "".join(some)
