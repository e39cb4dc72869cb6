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
SKIPPED_SHOWN = 100  # records in the manifest itself
Format = Literal["npy", "megatron"]
Split = Literal["train", "validation"]
Count = Annotated[int, msgspec.Meta(ge=0, le=1 << 48)]


class TokenizerIdentity(Struct, frozen=True):
    fingerprint: str
    vocab_size: int


class ShardOptions(Struct, frozen=True):
    format: Format
    dtype: Literal["uint16", "int32"]
    shard_bytes: int
    bos_id: int | None
    eos_id: int | None
    validation: float
    allow_special: bool | list[str]
    on_unknown: str
    reading: Reading


class Input(Struct, frozen=True):
    file: str
    size: int | None
    stamp: str


class Plan(Struct, frozen=True):
    """Everything that decides the output's bytes."""

    version: int
    tokenizer: TokenizerIdentity
    options: ShardOptions
    inputs: list[Input]

    @property
    def is_stamped(self) -> bool:
        """Whether a later run can tell, without reading them, that its inputs are the same."""
        return bool(self.inputs) and all(i.size is not None and i.stamp for i in self.inputs)


class Stored(Struct, frozen=True):
    name: str
    size: Count
    xxh128: str


class Shard(Struct, frozen=True):
    """`ids` holds the tokens of its documents, and `index` their boundaries."""

    split: Split
    documents: Count
    tokens: Count
    ids: Stored
    index: Stored

    def __post_init__(self) -> None:
        for name in self.ids.name, self.index.name:
            if not SHARD.fullmatch(name):  # such as one that leads out of the folder
                raise ValueError(f"{name!r:.60} is not the name of a shard's file")


class Counts(Struct, frozen=True):
    documents: int
    tokens: int
    shards: int

    @staticmethod
    def of(shards: list[Shard], split: Split) -> "Counts":
        own = [shard for shard in shards if shard.split == split]
        return Counts(sum(s.documents for s in own), sum(s.tokens for s in own), len(own))


class Manifest(Plan, frozen=True):
    """`skipped` has the first records that were skipped, and the file `skipped_list` has all.

    In version 1, `skipped` has all, and there is no such file.
    """

    characters: int
    train: Counts
    validation: Counts
    skipped: list[Skipped]
    skipped_count: Count
    skipped_list: Stored | None
    shards: list[Shard]

    def __post_init__(self) -> None:
        if self.skipped_list and self.skipped_list.name != SKIPPED_LIST:
            raise ValueError(f"the list of skipped records is not named {SKIPPED_LIST}")
        for split in get_args(Split):
            if getattr(self, split) != Counts.of(self.shards, split):
                raise ValueError(f"the counts for {split} are not those of its shards")
        if len({file.name for file in self.files}) < len(self.files):
            raise ValueError("it lists a file twice")

    @property
    def files(self) -> list[Stored]:
        files = [file for shard in self.shards for file in (shard.ids, shard.index)]
        return [*files, self.skipped_list] if self.skipped_list else files

    def __repr__(self) -> str:
        return f"<Manifest: train {self.train}, validation {self.validation}>"


def migrated(fields: dict[str, Any]) -> dict[str, Any]:
    """Return a stored manifest's fields, with those that its version lacks."""
    if fields.get("version") == 1 and isinstance(fields.get("skipped"), list):
        return fields | {"skipped_count": len(fields["skipped"]), "skipped_list": None}
    return fields


def difference(old: Plan, new: Plan) -> str | None:
    """What has changed, in words. Inputs may have moved to another folder."""
    if old.tokenizer != new.tokenizer:
        return "the tokenizer is another"
    before, after = _flat(old.options), _flat(new.options)
    for name, value in before.items():
        # What was finished without skipping anything is the same if skipping is allowed.
        if value != after[name] and (name, value) not in (("skip_bad", 0), ("on_unknown", "error")):
            return f"the option {name} was {value!r} and is now {after[name]!r}"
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
    return {"input_format": reading.pop("format")} | reading | flat
