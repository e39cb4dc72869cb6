"""A saved EntropyLearner, which then goes on learning and gives a tokenizer."""

from collections.abc import Iterator
from pathlib import Path

from tokenry import EntropyLearner

WORDS = [b"branching", b"rollback", b"conquer", b"greedy", b"path", b"\n", b"\xff" * 6, bytes(8)]
TEXT = "the cat é 中\n"


def seeds(folder: Path) -> Iterator[bytes]:
    for learner in map(EntropyLearner, ("branching", "greedy", "conquer", "rollback")):
        learner.observe(["the cat", "the é"])
        learner.save(path := folder / "learner", force=True)
        yield path.read_bytes()


def run(data: bytes, folder: Path) -> None:
    (path := folder / "learner").write_bytes(data)
    learner = EntropyLearner.load(path)
    learner.counts()
    learner.observe([TEXT])
    tokenizer = learner.tokenizer(300)
    assert tokenizer.decode(tokenizer.encode(TEXT)) == TEXT
    learner.save(path, force=True)
    assert EntropyLearner.load(path).counts() == learner.counts()
