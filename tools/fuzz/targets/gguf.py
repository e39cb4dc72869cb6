"""GGUF headers, with each kind of tokenizer."""

import math
import warnings
from collections.abc import Iterator
from pathlib import Path
from random import Random

from tests.fixtures import gguf_files as files
from tokenry.formats.gguf.families import FAMILIES
from tools.fuzz.exercise import exercise

SCORES = {"▁": -2, "a": -3, "b": -3, "c": -4, "ab": -1, "▁a": -1, "abc": -5, "▁▁": -9}
KINDS = [
    files.byte_level(),
    files.scored("llama", SCORES, **{"general.name": "phi3"}),
    files.scored("gemma4", SCORES, merges=["a b", "ab c", "▁ ▁"]),
    files.scored("t5", SCORES, remove_extra_whitespaces=True),
    files.wordpiece(["▁a", "▁ab", "a", "b", "c", "▁."]),
]
TEXTS = [
    "",
    " ",
    "▁",
    "a",
    "ab",
    "a b",
    "b a",
    "ab ab",
    "<s>",
    "</s>",
    "\0",
    "é",
    "<0x41>",
    "\udcff",
]
VALUES = {str: TEXTS, int: [0, 1, 2, 3, 4, 5, 6, 97], float: [0.0, 1.0, -3e38, math.inf, math.nan]}
FLAGS = ["add_bos_token", "add_eos_token", "add_space_prefix", "remove_extra_whitespaces"]


def seeds(folder: Path) -> Iterator[bytes]:
    return map(files.gguf, KINDS)


def mutate(data: bytes, random: Random) -> bytes:
    """A whole header with a few odd values, which changes to bytes would seldom give."""
    fields = {k: v.copy() if isinstance(v, list) else v for k, v in random.choice(KINDS).items()}
    fields |= {"pre": random.choice([*FAMILIES]), random.choice(FLAGS): random.random() < 0.5}
    for key in random.choices([*fields], k=random.randint(1, 4)):
        if isinstance(items := fields[key], list):
            items[-random.randint(1, min(len(items), 12))] = random.choice(VALUES[type(items[0])])
        else:
            fields[key] = random.choice([None, *VALUES.get(type(items), [])])
    return files.gguf(fields)


def run(data: bytes, folder: Path) -> None:
    (path := folder / "model.gguf").write_bytes(data)
    with warnings.catch_warnings(action="ignore"):
        exercise(path)
