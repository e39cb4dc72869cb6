"""BERT's vocab.txt."""

from collections.abc import Iterator
from pathlib import Path

from tools.fuzz.exercise import exercise

WORDS = [b"##", b"\r\n", b"[UNK]", b"[CLS]", b"[SEP]", b"[MASK]", b"\xef\xbb\xbf", "é".encode()]


def seeds(folder: Path) -> Iterator[bytes]:
    yield b"[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\na\nb\nc\nab\n##a\n##b\n##c\n.\n"
    yield "[UNK]\r\n[CLS]\r\n[SEP]\r\n\r\nB\r\na\r\n##a\r\né\r\n中".encode()


def run(data: bytes, folder: Path) -> None:
    (path := folder / "vocab.txt").write_bytes(data)
    exercise(path, lowercase=[None, True, False][len(data) % 3])
