"""Mistral's tekken JSON."""

import json
from collections.abc import Iterator
from pathlib import Path

from tools.fuzz.exercise import exercise
from tools.fuzz.samples import PATTERN, RANKS
from tools.fuzz.structure import mutate_json as mutate  # noqa: F401


def seeds(folder: Path) -> Iterator[bytes]:
    vocab = [{"rank": rank, "token_bytes": token} for rank, token in enumerate(RANKS)]
    sizes = {"default_vocab_size": 20 + len(RANKS), "default_num_special_tokens": 20}
    for version, special in ("v3", None), ("v13", [{"rank": 0, "token_str": "<s>"}]):
        config = sizes | {"pattern": PATTERN, "version": version}
        yield json.dumps({"config": config, "vocab": vocab, "special_tokens": special}).encode()


def run(data: bytes, folder: Path) -> None:
    (path := folder / "tekken.json").write_bytes(data)
    exercise(path)
