"""A folder of shards whose manifest, or whose index, is not what was written."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import tokenry
from tokenry.errors import TokenryError
from tools.fuzz.structure import mutate_json

TEXTS = ["ab abc", "", "cab " * 300, "b", "c a"]
WORDS = [b'"npy"', b'"megatron"', b'"int32"', b'"validation"', b"../", b"\0"]
mutate = mutate_json


@cache
def tokenizer():
    return tokenry.train(TEXTS, merges=2)


@cache
def written(format):
    with TemporaryDirectory() as folder:
        options = {"eos": False, "shard_mb": 0.001, "validation": 0.3}
        tokenry.shard(tokenizer(), TEXTS, folder, format=format, **options)
        return {path.name: path.read_bytes() for path in Path(folder).glob("[!.]*")}


def seeds(folder):
    """What follows a zero byte is written over the end of each index."""
    for format in "npy", "megatron":
        yield (manifest := written(format)["manifest.json"])
        yield manifest + b"\0" + bytes(range(40))


def run(data, folder):
    manifest, _, damage = data.partition(b"\0")
    for name, content in (written("npy") | written("megatron")).items():
        if damage and name.endswith((".idx", ".bounds.npy")):
            content = (content[: -len(damage)] + damage)[: len(content)]
        (folder / name).write_bytes(content)
    (folder / "manifest.json").write_bytes(manifest)
    with suppress(TokenryError):
        tokenry.verify_shards(folder, workers=1)
    with suppress(TokenryError):
        tokenry.shard(tokenizer(), TEXTS, folder, eos=False)
    for split in "train", "validation":
        shards = tokenry.open_shards(folder, split)
        assert sum(map(len, shards)) == shards.tokens
        assert all(len(window) == 50 for window in shards.windows(50, seed=0))
