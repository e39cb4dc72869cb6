"""Setting documents aside for validation, by a hash of their text."""

import math
from dataclasses import replace

from xxhash import xxh3_64_intdigest

from tokenry.corpus.items import Block
from tokenry.corpus.jobs import Job
from tokenry.corpus.shards.manifest import Split

HASHED = 1 << 16  # the first characters of a document, which its first passage always has
_NEGATION = bytes([1]) + bytes(255)  # a table that turns 0 into 1, and 1 into 0


def by_split(job: Job, fraction: float) -> list[tuple[Split | None, Job]]:
    """Divide a job's documents between the splits, with this `fraction` for validation.

    A split with no documents is left out. A passage that goes on with a document has None for its
    split, which is that of the job before it.
    """
    if not job.opens:
        return [(None, job)]
    parts: dict[Split, Job] = {"train": job}
    if fraction:
        aside = [_set_aside(block, fraction) for block in job.blocks]
        kept = [chosen.translate(_NEGATION) for chosen in aside]
        parts["train"] = replace(job, blocks=list(map(Block.selected, job.blocks, kept)))
        parts["validation"] = replace(job, blocks=list(map(Block.selected, job.blocks, aside)))
    return [(split, part) for split, part in parts.items() if any(b.lines for b in part.blocks)]


def _set_aside(block: Block, fraction: float) -> bytes:
    """Return a byte for each document: 1 if its 64-bit hash is in the lowest `fraction` of all."""
    threshold = math.ceil(fraction * 2**64)
    heads = [text if len(text) <= HASHED else _head(text) for text in block.utf8()]
    return bytes(map(threshold.__gt__, map(xxh3_64_intdigest, heads)))


def _head(text: bytes) -> bytes:
    """Return the first `HASHED` characters of a text."""
    return text.decode(errors="surrogatepass")[:HASHED].encode(errors="surrogatepass")
