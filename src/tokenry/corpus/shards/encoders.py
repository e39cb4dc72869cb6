"""What turns a job into the bytes of a shard: the engine for texts, and a template for chats."""

from array import array
from collections.abc import Callable
from itertools import accumulate
from operator import attrgetter
from typing import Any, NamedTuple

from xxhash import xxh3_128_hexdigest

from tokenry.corpus.chats import RecordEncoder
from tokenry.corpus.corpus import parsed
from tokenry.corpus.encoding import JobEncoder
from tokenry.corpus.items import Block, RecordFault
from tokenry.corpus.jobs import Job
from tokenry.corpus.shards.manifest import ShardOptions
from tokenry.corpus.workers import Task
from tokenry.tokenizer import Tokenizer

CHAT_JOB = 1 << 18  # bytes; a chat takes far longer than a text, so its jobs stay small
_NOTHING_TO_LEARN = RecordFault("the chat has nothing to learn, such as a turn of the assistant")

Refusals = dict[str, RecordFault]  # by the digest of each chat that is refused


class Encoded(NamedTuple):
    """Some documents as a shard stores them. Each field is a buffer of bytes.

    `ends` are 64-bit: a 0, and then where each document's ids end. `mask` has a byte for each id.
    """

    ids: Any
    ends: Any
    mask: bytes = b""


class StoredChat(NamedTuple):
    """The bytes of one chat's ids, and of its mask."""

    ids: bytes
    mask: bytes


EncodeChats = Callable[[list[str]], list[StoredChat | RecordFault]]


class StoringChats:
    """Encodes a list of chats for a shard. It pickles, so that other processes can call it."""

    def __init__(self, tokenizer: Tokenizer, options: ShardOptions) -> None:
        assert options.chat
        self._is_narrow = options.dtype == "uint16"
        self._encoder = RecordEncoder(
            tokenizer,
            chat_template=options.chat.chat_template,
            learn=options.chat.learn,
            allow_special=options.allow_special,
            on_unknown=options.on_unknown,
        )

    def __call__(self, documents: list[str]) -> list[StoredChat | RecordFault]:
        return list(map(self._stored, documents))

    def _stored(self, document: str) -> StoredChat | RecordFault:
        chat = self._encoder.encode(document)
        if isinstance(chat, RecordFault):
            return chat
        ids, mask = chat._as_bytes()
        if mask.find(1, 1) < 0:  # nothing comes before the first id, so it cannot be learned
            return _NOTHING_TO_LEARN
        if self._is_narrow:  # keep the low half of each id
            ids = memoryview(ids).cast("H")[::2].tobytes()
        return StoredChat(ids, mask)


class TextJobs:
    """Encodes the jobs of a task whose documents are texts."""

    job_size = None

    def __init__(self, task: Task, tokenizer: Tokenizer, options: ShardOptions) -> None:
        keywords = {"allow_special": options.allow_special, "on_unknown": options.on_unknown}
        before, after = ([] if id is None else [id] for id in (options.bos_id, options.eos_id))
        id_size = 2 if options.dtype == "uint16" else 4
        self._task, self._encoder = task, JobEncoder(tokenizer, keywords, id_size, (before, after))

    def prepare(self, job: Job) -> tuple[Callable[[Job], Encoded], Refusals]:
        """Return a function that encodes any part of the job. No text is refused."""
        return self._encode, {}

    def _encode(self, part: Job) -> Encoded:
        result = self._encoder.encode(part, self._task.lines_before)
        return Encoded(result.ids, result.ends)


class ChatJobs:
    """Encodes the jobs of a task whose documents are chats."""

    job_size = CHAT_JOB

    def __init__(self, encode_chats: EncodeChats) -> None:
        self._encode_chats = encode_chats

    def prepare(self, job: Job) -> tuple[Callable[[Job], Encoded], Refusals]:
        """Encode a job. Return a function that joins the chats of any part, and the refusals."""
        documents = list(job.texts())
        stored: dict[str, StoredChat] = {}
        refusals: Refusals = {}
        for document, result in zip(documents, self._encode_chats(documents), strict=True):
            if isinstance(result, RecordFault):
                refusals[_digest(document)] = result
            else:
                stored[document] = result

        def joined(part: Job) -> Encoded:
            ids, masks = zip(*map(stored.__getitem__, part.texts()), strict=True)
            ends = array("q", accumulate(map(len, masks), initial=0))
            return Encoded(b"".join(ids), ends.tobytes(), b"".join(masks))

        return joined, refusals


def leave_out(refusals: Refusals, job: Job, task: Task) -> None:
    """Make bad records of a job's refused chats. That is an error, unless they may be skipped."""
    if not refusals:
        return
    for index, (slice, block) in enumerate(zip(job.slices, job.blocks, strict=True)):
        records = (refusals.get(_digest(document), document) for document in block.texts)
        kept = Block.of(block.file, zip(block.lines, records, strict=True))
        kept.skipped = sorted([*block.skipped, *kept.skipped], key=attrgetter("line"))
        kept.newlines = block.newlines
        job.blocks[index] = parsed(kept, task.portion.slices[slice], task.portion.reading)


def _digest(document: str) -> str:
    return xxh3_128_hexdigest(document.encode())
