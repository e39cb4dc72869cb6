"""Writing one portion of the input as shards, except for those that an earlier run finished.

A portion that holds more text than a shard covers, such as a large compressed file, is written in
several *stretches*. Each stretch gives a shard for each split that has documents in it. So
`train-000003-0001.npy` holds the training documents of portion 3's second stretch.

A checkpoint is saved after each stretch and after the whole portion. A run that resumes passes over
whatever has one.
"""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain, compress, groupby, repeat
from operator import itemgetter, not_

import msgspec
from xxhash import xxh3_64_intdigest, xxh3_128

from tokenry.batch import Batch
from tokenry.corpus.encoding import encoded
from tokenry.corpus.items import Block, Item, LongDocument
from tokenry.corpus.shards.folder import UNFINISHED, Folder
from tokenry.corpus.shards.manifest import Shard, ShardOptions, Split
from tokenry.corpus.shards.writer import ShardWriter
from tokenry.corpus.sources.identity import file_errors
from tokenry.corpus.totals import FileTotals
from tokenry.corpus.workers import PortionTask
from tokenry.errors import ArgumentError, Option
from tokenry.tokenizer import Tokenizer

HASHED = 1 << 16  # the first characters of a document, which decide its split
# `map(str.encode, texts, *_ANY_TEXT)` encodes texts that may hold half of a surrogate pair.
_ANY_TEXT = repeat("utf-8"), repeat("surrogatepass")


class Checkpoint(msgspec.Struct, frozen=True):
    """The record that a stretch or a whole portion is finished, with the shards that it gave.

    That of a stretch has a `digest`, the hash of its text if its input has no stamp. That of a
    portion has the `file_totals`.
    """

    shards: list[Shard]
    digest: str = ""
    file_totals: list[FileTotals] = msgspec.field(default_factory=list, name="tallies")

    @property
    def documents(self) -> int:
        """The number of documents in its shards."""
        return sum(shard.documents for shard in self.shards)


def other_run_error(folder: Folder, what: str) -> ArgumentError:
    """Return the error for a folder whose shards this run cannot resume. `what` says why."""
    return ArgumentError(
        f"{folder.name!r} holds the shards of another run: {what}; "
        "choose another folder, or replace them with ",
        Option("force", True),
    )


def write_portion(
    task: PortionTask, tokenizer: Tokenizer, options: ShardOptions, folder: Folder
) -> Checkpoint:
    """Write the shards of a task's portion that are not yet there, and return its checkpoint."""
    # Strings, pipes and some downloads have no stamp: only their text shows that they are the same.
    stamped = all(slice.file.size is not None and slice.file.stamp for slice in task.portion.slices)
    name = f"{task.portion.index:06}"
    if stamped and (done := _checkpoint(folder, name)):
        return done
    shards: list[Shard] = []
    for stretch, pairs in groupby(_stretches(task, options.shard_bytes), itemgetter(0)):
        number, digest = f"{name}-{stretch:04}", xxh3_128()
        items = (item if stamped else _digested(item, digest) for _, item in pairs)
        if done := _checkpoint(folder, number):
            documents = sum(map(_read_through, items))
            if (documents, digest.hexdigest()) != (done.documents, done.digest):
                raise other_run_error(folder, "the documents are others")
        else:
            written = _write(task, items, tokenizer, options, folder, number)
            folder.save(
                f"{UNFINISHED}/{number}.json", done := Checkpoint(written, digest.hexdigest())
            )
        shards += done.shards
    folder.save(
        f"{UNFINISHED}/{name}.json", done := Checkpoint(shards, file_totals=task.file_totals)
    )
    return done


def _checkpoint(folder: Folder, name: str) -> Checkpoint | None:
    """Return the checkpoint of that name, if there is one and all its files are there."""
    checkpoint = folder.load(f"{UNFINISHED}/{name}.json", Checkpoint)
    if checkpoint and all(folder.holds(s.ids) and folder.holds(s.index) for s in checkpoint.shards):
        return checkpoint
    return None


def _read_through(item: Item) -> int:
    """Read an item to its end, and return how many documents it holds."""
    deque(item.parts if isinstance(item, LongDocument) else (), maxlen=0)
    return len(item.lines)


def _stretches(task: PortionTask, size: int) -> Iterator[tuple[int, Item]]:
    """Give each item with the number of its stretch. A stretch ends after `size` characters."""
    stretch = characters = 0
    for item in task.read():
        if characters >= size:
            stretch, characters = stretch + 1, 0
        totals = task.file_totals[-1]
        before = totals.characters
        yield stretch, item
        characters += (
            item.characters + len(item.texts)
            if isinstance(item, Block)
            else totals.characters - before
        )


def _digested(item: Item, digest: xxh3_128) -> Item:
    """Return the item, whose text is added to `digest` as it is read."""

    def noted(text: str) -> str:
        digest.update(text.encode(errors="surrogatepass") + b"\xff")  # a byte that no text has
        return text

    if isinstance(item, LongDocument):
        item.parts = map(noted, item.parts)
    else:
        digest.update(b"\xff".join([*map(str.encode, item.texts, *_ANY_TEXT), b""]))
    return item


def _write(
    task: PortionTask,
    items: Iterable[Item],
    tokenizer: Tokenizer,
    options: ShardOptions,
    folder: Folder,
    number: str,
) -> list[Shard]:
    """Encode the items of one stretch, and publish a shard for each split that has any."""
    labelled = chain.from_iterable(_by_split(item, options.validation) for item in items)
    call = {
        "add_special_tokens": False,
        "allow_special": options.allow_special,
        "on_unknown": options.on_unknown,
    }
    writers: dict[Split, ShardWriter] = {}
    with file_errors("write to", folder.name), ExitStack() as drafts:
        for split, ids in encoded(task, labelled, tokenizer, call):
            if split not in writers:
                writers[split] = ShardWriter(folder, drafts.enter_context(folder.draft()), options)
            if isinstance(ids, Batch):
                writers[split].add_batch(ids)
            else:
                writers[split].add_document(ids)
        return [writers[split].publish(split, number) for split in sorted(writers)]


def _by_split(item: Item, fraction: float) -> Iterator[tuple[Split, Item]]:
    """Divide an item's documents between the splits, with this `fraction` for validation."""
    if not fraction:
        yield "train", item
    elif isinstance(item, LongDocument):
        head = ""
        while len(head) < HASHED and (part := next(item.parts, None)) is not None:
            head += part
        item.parts = chain([head], item.parts)
        yield "validation" if _are_for_validation([head], fraction)[0] else "train", item
    else:
        aside = _are_for_validation(item.texts, fraction)
        choices: dict[Split, list[bool]] = {"train": list(map(not_, aside)), "validation": aside}
        for split, chosen in choices.items():
            if texts := list(compress(item.texts, chosen)):
                yield split, Block(item.file, texts, list(compress(item.lines, chosen)))


def _are_for_validation(texts: list[str], fraction: float) -> list[bool]:
    """Tell for each text whether its 64-bit hash lies in the lowest `fraction` of all hashes."""
    heads = map(str.encode, map(itemgetter(slice(HASHED)), texts), *_ANY_TEXT)
    threshold = math.ceil(fraction * 2**64)
    return [digest < threshold for digest in map(xxh3_64_intdigest, heads)]
