"""Writing one portion of the input as shards, except for those that an earlier run finished.

A portion that holds more text than a shard covers, such as a large compressed file, is written in
several groups of jobs. Each group gives a shard for each split that has documents in it. So
`train-000003-0001.npy` holds the training documents of portion 3's second group.

A checkpoint is saved after each group and after the whole portion. A run that resumes passes over
whatever has one.
"""

from collections.abc import Iterable
from contextlib import ExitStack, closing
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

import msgspec
from xxhash import xxh3_128

from tokenry.corpus.items import Block, RecordFault
from tokenry.corpus.jobs import Job
from tokenry.corpus.shards.encoders import (
    ChatJobs,
    EncodeChats,
    Encoded,
    Refusals,
    TextJobs,
    leave_out,
)
from tokenry.corpus.shards.folder import UNFINISHED, Folder
from tokenry.corpus.shards.manifest import Shard, ShardOptions, Split
from tokenry.corpus.shards.splitting import by_split
from tokenry.corpus.shards.writer import ShardWriter
from tokenry.corpus.sources.identity import file_errors
from tokenry.corpus.totals import FileTotals
from tokenry.corpus.workers import Task
from tokenry.errors import ArgumentError, Option
from tokenry.tokenizer import Tokenizer

_END = 0xFF  # a byte that no text has, which keeps texts apart in a digest


class Checkpoint(msgspec.Struct, frozen=True):
    """The record that a group or a whole portion is finished, with the shards that it gave.

    That of a group has a `digest`, the hash of its text if its input has no stamp. It also has
    the reason for each chat that was `refused`, which only encoding it again would show. That of a
    portion has the `file_totals`, and the number of its `first_file`.
    """

    shards: list[Shard]
    digest: str = ""
    file_totals: list[FileTotals] = msgspec.field(default_factory=list, name="tallies")
    first_file: int = 0
    refused: dict[str, str] = {}

    @property
    def documents(self) -> int:
        """The number of documents in its shards."""
        return sum(shard.documents for shard in self.shards)

    @property
    def refusals(self) -> Refusals:
        """The chats that were refused, as `leave_out` takes them."""
        return {key: RecordFault(reason) for key, reason in self.refused.items()}


class _Encoded(NamedTuple):
    """What a thread makes of a job."""

    splits: list[tuple[Split | None, Job, Encoded]]  # as `by_split` gives them, with their ids
    texts: list[Any]  # the bytes for the digest
    refusals: Refusals


def other_run_error(folder: Folder, what: str) -> ArgumentError:
    """Return the error for a folder whose shards this run cannot resume. `what` says why."""
    return ArgumentError(
        f"{folder.name!r} holds the shards of another run: {what}; "
        "choose another folder, or replace them with ",
        Option("force", True),
    )


def write_portion(
    task: Task,
    tokenizer: Tokenizer,
    options: ShardOptions,
    folder: Folder,
    encode_chats: EncodeChats | None,
) -> Checkpoint:
    """Write the shards of a task's portion that are not yet there, and return its checkpoint.

    `encode_chats` is None if the documents are texts.
    """
    portion, name = task.portion, f"{task.portion.index:06}"
    # Strings, pipes and some downloads have no stamp: only their text shows that they are the same.
    stamped = all(slice.file.size is not None and slice.file.stamp for slice in portion.slices)
    if stamped and (done := _checkpoint(folder, name)):
        return done
    encoder = ChatJobs(encode_chats) if encode_chats else TextJobs(task, tokenizer, options)
    finished = cache(lambda group: _checkpoint(folder, f"{name}-{group:04}"))

    def encode(job: Job) -> _Encoded:
        splits, refusals = [], Refusals()
        if done := finished(job.group):
            leave_out(done.refusals, job, task)
        else:
            encode_part, refusals = encoder.prepare(job)
            leave_out(refusals, job, task)
            parts = by_split(job, options.validation)
            splits = [(split, part, encode_part(part)) for split, part in parts]
        return _Encoded(splits, [] if stamped else list(map(_joined, job.blocks)), refusals)

    shards: list[Shard] = []
    sizes = {"job_size": encoder.job_size, "group_size": options.shard_bytes}
    with closing(task.map(encode, tokenizer._last_cut, **sizes)) as results:
        for group, jobs in groupby(results, lambda result: result[0].group):
            number = f"{name}-{group:04}"
            if done := finished(group):
                _require_same_documents(jobs, done, folder)
            else:
                done = _write(jobs, options, folder, number, portion.first_file)
                folder.save(f"{UNFINISHED}/{number}.json", done)
            shards += done.shards
    done = Checkpoint(shards, file_totals=task.file_totals, first_file=portion.first_file)
    folder.save(f"{UNFINISHED}/{name}.json", done)
    return done


def _checkpoint(folder: Folder, name: str) -> Checkpoint | None:
    """Return the checkpoint of that name, if there is one and all its files are there."""
    checkpoint = folder.load(f"{UNFINISHED}/{name}.json", Checkpoint)
    if checkpoint and all(folder.holds(file) for each in checkpoint.shards for file in each.files):
        return checkpoint
    return None


def _joined(block: Block) -> Any:
    """Return the bytes of a block's texts, each with `_END` after it."""
    if isinstance(block.contents, list):
        return bytes([_END]).join([*block.utf8(), b""])
    return block.contents.joined(_END)


def _require_same_documents(
    jobs: Iterable[tuple[Job, _Encoded]], done: Checkpoint, folder: Folder
) -> None:
    """Read through a group that is finished, and check that it is the same as it was then."""
    documents, digest = 0, xxh3_128()
    for job, encoded in jobs:
        documents += sum(len(block.lines) for block in job.blocks) if job.opens else 0
        for texts in encoded.texts:
            digest.update(texts)
    if (documents, digest.hexdigest()) != (done.documents, done.digest):
        raise other_run_error(folder, "the documents are others")


def _write(
    jobs: Iterable[tuple[Job, _Encoded]],
    options: ShardOptions,
    folder: Folder,
    number: str,
    first_file: int,
) -> Checkpoint:
    """Write the ids of one group, and publish a shard for each split that has any."""
    writers: dict[Split, ShardWriter] = {}
    digest = xxh3_128()
    refused: dict[str, str] = {}
    split: Split = "train"
    with file_errors("write to", folder.name), ExitStack() as drafts:
        for _, encoded in jobs:
            for texts in encoded.texts:
                digest.update(texts)
            refused |= {key: fault.reason for key, fault in encoded.refusals.items()}
            for own_split, job, result in encoded.splits:
                split = own_split or split
                if split not in writers:
                    writers[split] = ShardWriter(folder, drafts, options, first_file)
                writers[split].add(job, result)
        shards = [writers[split].publish(split, number) for split in sorted(writers)]
    return Checkpoint(shards, digest.hexdigest(), refused=refused)
