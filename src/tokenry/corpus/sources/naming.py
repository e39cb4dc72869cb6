"""What a file's name says about its format and its compression."""

import re
from functools import lru_cache
from typing import NamedTuple

from tokenry.compression import CODECS

# The files that `shard` writes.
MANIFEST = "manifest.json"
SKIPPED_LIST = "manifest.skipped.jsonl"
SHARD = re.compile(r"(train|validation)-\d{6,}-\d{4,}\.((bounds\.|mask\.)?npy|bin|idx|sources)")

# The endings of a backup, or of a download that has not finished.
LEFTOVERS = ("bak", "old", "orig", "tmp", "part", "partial", "crdownload", "incomplete")

_FORMATS = {
    **dict.fromkeys(["jsonl", "ndjson", "jsonlines", "ldjson"], "jsonl"),
    **dict.fromkeys(["parquet", "pq"], "parquet"),
    **dict.fromkeys(["zip", "tar", "tgz", "7z", "rar"], "archive"),
    **{format: format for format in ("json", "csv", "tsv", "arrow")},
    "txt": "text",
}
# How tools number the pieces of a file: 1, 00000-of-00002, part3, 2024-01-31, or split's ab.
_NUMBERING = r"(?:part|shard|chunk|split)?[-_]?\d[-_\dt:]*(?:of[-_]?\d+)?|(?:part[-_]?)?a[a-z]"
_ADDITION = re.compile("|".join([_NUMBERING, *LEFTOVERS]))
_EXTENSION = re.compile(
    rf"({'|'.join([*_FORMATS, *CODECS])})(?:[-_](?:{_NUMBERING})|\d\d+|~| \(\d+\))?"
)


class Naming(NamedTuple):
    """What a file's name says. Either field is None if the name does not say.

    `format` is one of the input formats, or "archive".
    """

    format: str | None
    compression: str | None


def naming(name: str) -> Naming:
    """Read a name's extensions from the last, past those that only number the file.

    >>> naming("data/train.jsonl-00000-of-00002.gz")
    Naming(format='jsonl', compression='gzip')
    >>> naming("package.json.md")
    Naming(format=None, compression=None)
    """
    return _by_extensions(name.rpartition("/")[2].partition(".")[2].lower())


@lru_cache
def _by_extensions(extensions: str) -> Naming:
    compression = None
    for part in reversed(extensions.split(".")):
        known = _EXTENSION.fullmatch(part)
        if known and known[1] in _FORMATS:
            return Naming(_FORMATS[known[1]], compression)
        if known and compression is None:
            compression = CODECS[known[1]]
        elif not _ADDITION.fullmatch(part):
            break
    return Naming(None, compression)
