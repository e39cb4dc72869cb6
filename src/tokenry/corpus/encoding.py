"""Encoding the items of a job, on as many threads as it may use."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Protocol, TypeVar

from tokenry.batch import Batch
from tokenry.corpus.items import Block, Item, LongDocument
from tokenry.corpus.workers import Job
from tokenry.errors import EncodeError

T = TypeVar("T")


class Encoder(Protocol):
    """What is needed of a Tokenizer."""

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

    with ThreadPoolExecutor(job.threads) as pool:
        for label, item in items:
            if isinstance(item, LongDocument):
                yield from finished(0)
                yield label, _encode_parts(item, tokenizer, job.threads, options)
            elif job.threads == 1 or sum(map(len, item.texts)) < 1 << 16:
                yield from finished(0)
                yield label, _encode_block(item, tokenizer, options)
            else:
                waiting.append((label, pool.submit(_encode_block, item, tokenizer, options)))
                yield from finished(2 * job.threads)
        yield from finished(0)


def _encode_block(block: Block, tokenizer: Encoder, options: dict[str, Any]) -> Batch:
    try:
        batch: Batch = tokenizer.encode_batch(block.texts, threads=1, **options)
    except EncodeError as error:
        raise EncodeError(f"{block.file!r}: {error}") from None
    return batch


def _encode_parts(
    document: LongDocument, tokenizer: Encoder, threads: int, options: dict[str, Any]
) -> Iterator[memoryview]:
    try:
        yield from tokenizer.encode_parts(document.parts, threads, **options)
    except EncodeError as error:
        raise EncodeError(f"{document.file!r}: {error}") from None
