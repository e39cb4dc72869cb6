"""Encoding the items of a job, on as many threads as it may use."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import Any, Protocol, TypeVar

from tokenry.batch import Batch
from tokenry.corpus.items import Block, Item, LongDocument
from tokenry.corpus.slices import Slice, lines_before
from tokenry.corpus.workers import Job
from tokenry.errors import EncodeError

T = TypeVar("T")


class Encoder(Protocol):
    """What is needed of a Tokenizer."""

    @property
    def count(self) -> Any: ...
    @property
    def encode_batch(self) -> Any: ...
    @property
    def encode_parts(self) -> Any: ...


def encoded(
    job: Job, items: Iterable[tuple[T, Item]], tokenizer: Encoder, options: dict[str, Any]
) -> Iterator[tuple[T, Batch | Iterator[memoryview]]]:
    """Each item's label and ids, in order. With threads to spare, reading runs ahead."""
    waiting: deque[tuple[T, Future[Batch]]] = deque()

    def finished(leaving: int) -> Iterator[tuple[T, Batch]]:
        while len(waiting) > leaving:
            label, future = waiting.popleft()
            yield label, future.result()

    with ThreadPoolExecutor(job.pool.count if job.pool else 1) as pool:
        for label, item in items:
            if isinstance(item, LongDocument):
                yield from finished(0)
                if job.threads > 1:
                    item.parts = _ahead(item.parts, pool)
                yield label, _encode_parts(job, item, tokenizer, options)
            elif job.threads == 1 or sum(map(len, item.texts)) < 1 << 16:
                yield from finished(0)
                yield label, _encode_block(job, item, tokenizer, options)
            else:
                waiting.append((label, pool.submit(_encode_block, job, item, tokenizer, options)))
                yield from finished(2 * job.threads)
        yield from finished(0)


def _ahead(parts: Iterator[str], pool: ThreadPoolExecutor) -> Iterator[str]:
    """Read the next parts while the caller encodes these. A few at a time share out evenly."""

    def read() -> list[str]:
        return list(islice(parts, 4))

    coming = pool.submit(read)
    while some := coming.result():
        coming = pool.submit(read)
        yield "".join(some)


def _encode_block(job: Job, block: Block, tokenizer: Encoder, options: dict[str, Any]) -> Batch:
    try:
        batch: Batch = tokenizer.encode_batch(block.texts, threads=1, **options)
    except EncodeError:
        for text, line in zip(block.texts, block.lines, strict=True):
            with _naming(block.file, line, job):
                tokenizer.count(text, **options)
        raise
    return batch


def _encode_parts(
    job: Job, document: LongDocument, tokenizer: Encoder, options: dict[str, Any]
) -> Iterator[memoryview]:
    with _naming(document.file, document.line, job):
        yield from tokenizer.encode_parts(document.parts, job.threads, **options)


@contextmanager
def _naming(file: str, line: int, job: Job) -> Iterator[None]:
    """Say which document the tokenizer cannot spell."""
    try:
        yield
    except EncodeError as error:
        slice = next(slice for slice in job.portion.slices if slice.file.name == file)
        line += lines_before(slice, job.portion.reading) if isinstance(slice, Slice) else 0
        raise EncodeError(f"{file!r}, the document at line {line}: {error}") from None
