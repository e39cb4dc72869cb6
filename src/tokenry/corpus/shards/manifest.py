"""manifest.json: what a folder of shards was made from, and what it holds."""

import os
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Struct

from tokenry.corpus.items import Skipped
from tokenry.corpus.options import Reading
from tokenry.corpus.sources.naming import SHARD, SKIPPED_LIST
from tokenry.urls import public

VERSION = 2
CHAT_VERSION = 3  # of shards with masks, which a reader of version 2 must not take for texts
SKIPPED_SHOWN = 100  # records in the manifest itself
# A run may relax these: what it finished without skipping is the same once skipping is allowed.
_STRICT = ("skip_bad", False), ("on_unknown", "error")
Format = Literal["npy", "megatron"]
Learn = Literal["all", "last"]
Split = Literal["train", "validation"]
Count = Annotated[int, msgspec.Meta(ge=0, le=1 << 48)]


class TokenizerIdentity(Struct, frozen=True):
    """Which tokenizer made the shards."""

    fingerprint: str
    """The SHA-256 of the tokenizer's spec."""
    vocab_size: int
    """One more than its highest id."""


class ChatOptions(Struct, frozen=True):
    """The options of `shard` that only chats have."""

    chat_template: str | None
    """The Jinja source or the name of the template, or None for the tokenizer's own."""
    learn: Learn
    """Which of the assistant's turns the masks cover."""


class ShardOptions(Struct, frozen=True, omit_defaults=True):
    """The options of `shard` that decide the bytes of its output."""

    format: Format
    """The layout of the files."""
    dtype: Literal["uint16", "int32"]
    """The type of the ids."""
    shard_bytes: int
    """The bytes of input that a shard covers."""
    bos_id: int | None
    """The id before each document, if any."""
    eos_id: int | None
    """The id after each document, if any."""
    validation: float
    """The fraction of the documents that is set aside."""
    allow_special: bool | list[str]
    """The special tokens that the text may hold, or True for all."""
    on_unknown: str
    """What was done with text that the vocabulary cannot spell."""
    reading: Reading
    """How documents were found in the files."""
    chat: ChatOptions | None = None
    """How chats were encoded, or None if the documents are texts."""


class Input(Struct, frozen=True):
    """An input file, as it was when the run began."""

    file: str
    """The file's name, without a URL's credentials."""
    size: int | None
    """Its bytes, or None for a pipe or a download of unknown length."""
    stamp: str
    """Its modification time or ETag, or "" if it has neither."""


class Plan(Struct, frozen=True):
    """Everything that decides the output's bytes. A run resumes only under the same plan."""

    version: int
    """The version of the manifest's format."""
    tokenizer: TokenizerIdentity
    """Which tokenizer made the shards."""
    options: ShardOptions
    """The options of the run."""
    inputs: list[Input]
    """The input files, in order. There are none if the source was strings."""

    @property
    def is_stamped(self) -> bool:
        """Whether a later run can tell, without reading them, that its inputs are the same."""
        return bool(self.inputs) and all(i.size is not None and i.stamp for i in self.inputs)


class Stored(Struct, frozen=True):
    """A file in the folder of shards."""

    name: str
    """The file's name in the folder."""
    size: Count
    """Its length in bytes."""
    xxh128: str
    """Its XXH128 checksum, in hexadecimal."""


class Shard(Struct, frozen=True):
    """One shard: a file of ids, and files that say where its documents end and came from."""

    split: Split
    """Whether its documents are for training or for validation."""
    documents: Count
    """The number of its documents."""
    tokens: Count
    """The number of its ids, with the start and end tokens."""
    ids: Stored
    """The file of ids."""
    index: Stored
    """The file of the documents' bounds."""
    sources: Stored | None = None
    """The file of the documents' inputs and lines, or None if the version is 1."""
    lines_before: dict[int, Count] = {}
    """For an input that workers divided, by its number: the lines to add to those in `sources`."""
    mask: Stored | None = None
    """For chats, the file that says of each id whether it is learned."""

    @property
    def files(self) -> list[Stored]:
        """Its two to four files."""
        return [file for file in (self.ids, self.index, self.sources, self.mask) if file]

    def __post_init__(self) -> None:
        for name in (file.name for file in self.files):
            if not SHARD.fullmatch(name):  # such as one that leads out of the folder
                raise ValueError(f"{name!r:.60} is not the name of a shard's file")


class Counts(Struct, frozen=True):
    """The size of one split."""

    documents: int
    """The number of its documents."""
    tokens: int
    """The number of its ids, with the start and end tokens."""
    shards: int
    """The number of its shards."""

    @staticmethod
    def of(shards: list[Shard], split: Split) -> "Counts":
        """Add up the shards that belong to a split."""
        own = [shard for shard in shards if shard.split == split]
        return Counts(sum(s.documents for s in own), sum(s.tokens for s in own), len(own))


class Manifest(Plan, frozen=True):
    """What a finished folder of shards was made from, and what it holds."""

    characters: int
    """The length of all the documents together. That of a chat is of its record as JSON."""
    train: Counts
    """The size of the training split."""
    validation: Counts
    """The size of the validation split."""
    skipped: list[Skipped]
    """The first 100 records that were skipped. A manifest of version 1 has them all here."""
    skipped_count: Count
    """The number of records that were skipped."""
    skipped_list: Stored | None
    """The file that lists them all, or None if there are none or the version is 1."""
    shards: list[Shard]
    """The shards of both splits, in input order."""

    def __post_init__(self) -> None:
        if self.skipped_list and self.skipped_list.name != SKIPPED_LIST:
            raise ValueError(f"the list of skipped records is not named {SKIPPED_LIST}")
        for split in get_args(Split):
            if getattr(self, split) != Counts.of(self.shards, split):
                raise ValueError(f"the counts for {split} are not those of its shards")
        if any((shard.mask is None) != (self.options.chat is None) for shard in self.shards):
            raise ValueError("shards of chats, and no others, must have masks")
        if len({file.name for file in self.files}) < len(self.files):
            raise ValueError("it lists a file twice")

    @property
    def files(self) -> list[Stored]:
        """Every file that the manifest lists."""
        files = [file for shard in self.shards for file in shard.files]
        return [*files, self.skipped_list] if self.skipped_list else files

    def __repr__(self) -> str:
        return f"<Manifest: train {self.train}, validation {self.validation}>"


def migrated(fields: dict[str, Any]) -> dict[str, Any]:
    """Return a stored manifest's fields, with those that its version lacks."""
    if fields.get("version") == 1 and isinstance(fields.get("skipped"), list):
        return fields | {"skipped_count": len(fields["skipped"]), "skipped_list": None}
    return fields


def difference(old: Plan, new: Plan) -> str | None:
    """Say what has changed between two plans, or return None if the new can resume the old.

    The inputs may have moved to another folder.
    """
    if old.tokenizer != new.tokenizer:
        return "the tokenizer is another"
    before, after = _flat(old.options), _flat(new.options)
    for name, value in before.items():
        if value != after[name] and (name, value) not in _STRICT:
            return f"the option {name} was {value!r:.80} and is now {after[name]!r:.80}"
    if len(old.inputs) != len(new.inputs):
        return f"there were {len(old.inputs)} input files and are now {len(new.inputs)}"
    for was, now in zip(old.inputs, new.inputs, strict=True):
        name = public(was.file)  # version 1 kept the whole of a URL
        if os.path.basename(name) != os.path.basename(now.file) and now.size is not None:
            return f"the input {name!r} is now {now.file!r}"
        if was.size != now.size or (was.stamp != now.stamp and now.size is not None):
            return f"the input {now.file!r} has been modified"
    return None


def _flat(options: ShardOptions) -> dict[str, object]:
    flat = msgspec.structs.asdict(options)
    reading = msgspec.structs.asdict(flat.pop("reading"))
    chat = msgspec.structs.asdict(flat.pop("chat") or ChatOptions(None, "all"))
    first = {"chat": options.chat is not None, "input_format": reading.pop("format")}
    return first | reading | flat | chat
