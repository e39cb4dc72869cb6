"""tokenizer.json of version 2.0, and our own model for the entropy tokenizer."""

import json
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from tokenry.spec.models import BYTE_TOKENS
from tools.fuzz.targets.tokenizer_json import files, mutate, run  # noqa: F401

METASPACE = {"type": "Metaspace", "replacement": "▁", "prepend": "always"}
PIECE_NORMALIZERS = [
    METASPACE | {"whitespace_match": "any_unicode"},
    METASPACE | {"whitespace_match": "only_space", "prepend": "first"},
    {"type": "PrefixSpace"},
    None,
]
SPLITS = [
    {"type": "Split", "pattern": {"String": "▁"}, "behavior": "MergedWithNext"},
    {"type": "Split", "pattern": {"Regex": {"pattern": r"\w++", "syntax": "fancy_regex"}}},
]
TEMPLATE = {
    "type": "TemplateProcessing",
    "single": [{"ids": [1]}, {"seq": "A"}],
    "pair": [{"seq": "A"}, {"seq": "B", "type_id": 1}],
}


def seeds(folder: Path) -> Iterator[bytes]:
    for file, step, split in zip(files(), cycle(PIECE_NORMALIZERS), cycle(SPLITS), strict=False):
        model = file["model"] | {"byte_level": step is None}
        newer = {"version": "2.0", "role_to_token": {"bos_token": "<s>"}, "model": model}
        newer |= {"piece_normalizer": step, "pre_tokenizer": split, "post_processor": TEMPLATE}
        yield json.dumps(file | newer).encode()
    vocab = [[token, 2] for token in ("a", "ab", "b", *BYTE_TOKENS)]
    for strategy in "greedy", "conquer", "rollback", "branching":
        model = {"type": "TokenryEntropy", "version": 1, "strategy": strategy, "vocab": vocab}
        yield json.dumps({"model": model}).encode()
