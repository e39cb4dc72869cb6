"""manifest.json: what a folder of shards was made from, and what it holds."""

import os
import re
from typing import Annotated, Literal, get_args

import msgspec
from msgspec import Struct

from tokenry.corpus.items import Reading, Skipped

VERSION = 1
Format = Literal["npy", "megatron"]
Split = Literal["train", "validation"]
Count = Annotated[int, msgspec.Meta(ge=0, le=1 << 48)]
SHARD = re.compile(r"(train|validation)-\d{6,}-\d{4,}\.(npy|bounds\.npy|bin|idx)")


class Vocabulary(Struct, frozen=True):
    fingerprint: str
    vocab_size: int


class Options(Struct, frozen=True):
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
    tokenizer: Vocabulary
    options: Options
    inputs: list[Input]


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
    characters: int
    train: Counts
    validation: Counts
    skipped: list[Skipped]
    shards: list[Shard]

    def __post_init__(self) -> None:
        for split in get_args(Split):
            if getattr(self, split) != Counts.of(self.shards, split):
                raise ValueError(f"the counts for {split} are not those of its shards")
        if len({file.name for file in self.files}) < len(self.files):
            raise ValueError("it lists a file twice")

    @property
    def files(self) -> list[Stored]:
        return [file for shard in self.shards for file in (shard.ids, shard.index)]

    def __repr__(self) -> str:
        return f"<Manifest: train {self.train}, validation {self.validation}>"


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
        if os.path.basename(was.file) != os.path.basename(now.file) and now.size is not None:
            return f"the input {was.file!r} is now {now.file!r}"
        if was.size != now.size or (was.stamp != now.stamp and now.size is not None):
            return f"the input {now.file!r} has been modified"
    return None


def _flat(options: Options) -> dict[str, object]:
    flat = msgspec.structs.asdict(options)
    reading = msgspec.structs.asdict(flat.pop("reading"))
    return {"input_format": reading.pop("format")} | reading | flat
