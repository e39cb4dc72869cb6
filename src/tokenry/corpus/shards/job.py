"""A worker's share of a run: one portion becomes shards, but for those that a receipt shows done.

A portion that holds more text than a shard covers, such as a large compressed file, is written as
several *stretches*. Each gives a shard for each split that has documents in it.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain, compress, groupby
from operator import itemgetter

import msgspec
from xxhash import xxh3_64_intdigest, xxh3_128

from tokenry.batch import Batch
from tokenry.corpus.encoding import Encoder, encoded
from tokenry.corpus.items import Block, Item, LongDocument
from tokenry.corpus.shards.folder import UNFINISHED, Folder
from tokenry.corpus.shards.manifest import Options, Shard, Split
from tokenry.corpus.shards.writer import Writer
from tokenry.corpus.sources import file_errors
from tokenry.corpus.tally import Tally
from tokenry.corpus.workers import Job
from tokenry.errors import ArgumentError

HASHED = 1 << 16  # the characters of a document that decide its split


class Receipt(msgspec.Struct, frozen=True):
    """Saved after the shards of a stretch, with its text's `digest`, or of a whole portion."""

    shards: list[Shard]
    digest: str = ""
    tallies: list[Tally] = []


def changed(folder: Folder, what: str) -> ArgumentError:
    return ArgumentError(
        f"{folder.name!r} holds the shards of another run: {what}; "
        "choose another folder, or replace them with force=True (--force)"
    )


def write_portion(job: Job, tokenizer: Encoder, options: Options, folder: Folder) -> Receipt:
    # Strings and pipes have no size or stamp, so only their text can show that they are the same.
    stamped = all(slice.file.size is not None for slice in job.portion.slices)
    name = f"{job.portion.index:06}"
    if stamped and (done := _receipt(folder, name)):
        return done
    shards: list[Shard] = []
    for stretch, pairs in groupby(_stretches(job, options.shard_bytes), itemgetter(0)):
        number, digest = f"{name}-{stretch:04}", xxh3_128()
        items = (item if stamped else _digested(item, digest) for _, item in pairs)
        if done := _receipt(folder, number):
            for item in items:
                deque(item.parts if isinstance(item, LongDocument) else (), maxlen=0)
            if done.digest != digest.hexdigest():
                raise changed(folder, "the documents are others")
        else:
            written = _write(job, items, tokenizer, options, folder, number)
            folder.save(f"{UNFINISHED}/{number}.json", done := Receipt(written, digest.hexdigest()))
        shards += done.shards
    folder.save(f"{UNFINISHED}/{name}.json", done := Receipt(shards, tallies=job.tallies))
    return done


def _receipt(folder: Folder, name: str) -> Receipt | None:
    receipt = folder.load(f"{UNFINISHED}/{name}.json", Receipt)
    if receipt and all(folder.holds(s.ids) and folder.holds(s.index) for s in receipt.shards):
        return receipt
    return None


def _stretches(job: Job, size: int) -> Iterator[tuple[int, Item]]:
    stretch = characters = 0
    for item in job.read():
        if characters >= size:
            stretch, characters = stretch + 1, 0
        tally = job.tallies[-1]
        before = tally.characters
        yield stretch, item
        characters += (
            sum(map(len, item.texts)) + len(item.texts)
            if isinstance(item, Block)
            else tally.characters - before
        )


def _digested(item: Item, digest: xxh3_128) -> Item:
    def noted(text: str) -> str:
        digest.update(text.encode(errors="surrogatepass") + b"\xff")  # a byte that no text has
        return text

    if isinstance(item, LongDocument):
        item.parts = map(noted, item.parts)
    else:
        deque(map(noted, item.texts), maxlen=0)
    return item


def _write(
    job: Job,
    items: Iterable[Item],
    tokenizer: Encoder,
    options: Options,
    folder: Folder,
    number: str,
) -> list[Shard]:
    labelled = chain.from_iterable(_by_split(item, options.validation) for item in items)
    call = {
        "add_special_tokens": False,
        "allow_special": options.allow_special,
        "on_unknown": options.on_unknown,
    }
    writers: dict[Split, Writer] = {}
    with file_errors("write to", folder.name), ExitStack() as drafts:
        for split, ids in encoded(job, labelled, tokenizer, call):
            if split not in writers:
                writers[split] = Writer(drafts.enter_context(folder.draft()), options)
            if isinstance(ids, Batch):
                writers[split].add_batch(ids)
            else:
                writers[split].add_document(ids)
        return [writers[split].publish(folder, split, number) for split in sorted(writers)]


def _by_split(item: Item, fraction: float) -> Iterator[tuple[Split, Item]]:
    if not fraction:
        yield "train", item
    elif isinstance(item, LongDocument):
        head = ""
        while len(head) < HASHED and (part := next(item.parts, None)) is not None:
            head += part
        item.parts = chain([head], item.parts)
        yield _split_of(head, fraction), item
    else:
        splits = [_split_of(text, fraction) for text in item.texts]
        for split in dict.fromkeys(splits):
            chosen = [each == split for each in splits]
            texts, lines = list(compress(item.texts, chosen)), list(compress(item.lines, chosen))
            yield split, Block(item.file, texts, lines)


def _split_of(text: str, fraction: float) -> Split:
    place = xxh3_64_intdigest(text[:HASHED].encode(errors="surrogatepass"))
    return "validation" if place < fraction * 2**64 else "train"
