"""Reads a rank file into the form that `Encoding` takes as `mergeable_ranks`."""

import hashlib
import os

from tokenry.errors import FormatError
from tokenry.formats.finding.files import as_path, naming, read_content
from tokenry.formats.ranks import reading as ranks


def load_tiktoken_bpe(
    tiktoken_bpe_file: str | os.PathLike[str], expected_hash: str | None = None
) -> dict[bytes, int]:
    """Read a local rank file, which must have the SHA-256 `expected_hash` if that is given."""
    path = as_path(tiktoken_bpe_file)
    with naming(path):
        data = read_content(path)
        if expected_hash and hashlib.sha256(data).hexdigest() != expected_hash:
            raise FormatError(f"its SHA-256 is not {expected_hash}; download it again")
        return ranks.entries(data)
