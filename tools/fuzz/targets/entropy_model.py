"""A tokenizer.json that holds an entropy model."""

from collections.abc import Iterator
from pathlib import Path

from tokenry import EntropyLearner
from tools.fuzz.targets.tokenizer_json import mutate, run

__all__ = ["WORDS", "mutate", "run", "seeds"]

WORDS = [b"branching", b"rollback", b"conquer", b"greedy", b"1e308", b"-1", b"<0x41>"]


def seeds(folder: Path) -> Iterator[bytes]:
    for learner in map(EntropyLearner, ("branching", "greedy", "conquer", "rollback")):
        learner.observe(["ab abc", "ab é"] * 3)
        yield learner.tokenizer().save(folder / "tokenizer.json", force=True).read_bytes()
