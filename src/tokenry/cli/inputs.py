"""The documents that a command line names."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Inputs:
    files: tuple[str, ...]
    text: tuple[str, ...]

    def documents(self) -> Iterator[str]:
        """Each document, whole."""
        yield from self.text
        for name in self.files or (() if self.text else ("-",)):
            data = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
            yield data.decode("utf-8-sig")
