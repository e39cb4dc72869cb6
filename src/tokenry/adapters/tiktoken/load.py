"""Rank files, in the form that `Encoding` takes as `mergeable_ranks`."""

import codecs
import hashlib
import os
from collections.abc import Iterable

from tokenry.errors import FormatError
from tokenry.formats import ranks
from tokenry.formats.reading import as_path, naming, read_content
from tokenry.spec.alphabet import BYTE_ALPHABET

_BYTES = codecs.charmap_build(BYTE_ALPHABET)


def load_tiktoken_bpe(
    tiktoken_bpe_file: str | os.PathLike[str], expected_hash: str | None = None
) -> dict[bytes, int]:
    """Read a local rank file, which must have the SHA-256 `expected_hash` if that is given."""
    path = as_path(tiktoken_bpe_file)
    with naming(path):
        data = read_content(path)
        if expected_hash and hashlib.sha256(data).hexdigest() != expected_hash:
            raise FormatError(f"its SHA-256 is not {expected_hash}; download it again")
        return by_bytes(ranks.parse(data).items())


def by_bytes(ids: Iterable[tuple[str | None, int]]) -> dict[bytes, int]:
    """Ranks, from tokens that are spelled in the byte alphabet."""
    return {
        codecs.charmap_encode(token, "strict", _BYTES)[0]: id
        for token, id in ids
        if token is not None
    }
