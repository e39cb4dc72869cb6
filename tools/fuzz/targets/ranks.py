"""tiktoken's rank files."""

from collections.abc import Iterator
from pathlib import Path

from tools.fuzz.exercise import exercise
from tools.fuzz.samples import PATTERN, RANKS

WORDS = [b"\r\n", b"==", b"= 10\n", b"YWJhYg== 11\n", b"4194303", b"999999999"]


def seeds(folder: Path) -> Iterator[bytes]:
    yield "".join(f"{token} {rank}\n" for rank, token in enumerate(RANKS)).encode()


def run(data: bytes, folder: Path) -> None:
    (path := folder / "ranks.tiktoken").write_bytes(data)
    exercise(path, pattern=PATTERN, special_tokens={"<s>": 100})
