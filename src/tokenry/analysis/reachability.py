"""Which tokens no text reaches, found by encoding each token's own text in many settings."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from itertools import islice, product
from random import Random

import numpy as np

from tokenry.tokenizer import Tokenizer

# Neighbours of each kind that splitters tell apart, and rare letters, with which little merges.
BEFORE = ("", " ", *"\nqx0.!'中жßωاकᚠ", "a ", "qzx")
AFTER = ("", " q", "q", "\n", "0", ".", "中")
_SETTINGS = list(product(AFTER, BEFORE))
COMPLETIONS = 400  # tried for a token that holds part of a character
_PARTS = re.compile(rb"([\x80-\xbf]*)(.*?)([\xc0-\xff][\x80-\xbf]*)?", re.DOTALL)


def unreachable_ids(tokenizer: Tokenizer, tokens: Mapping[int, bytes]) -> list[int]:
    """Those of the tokens, given with their bytes, that no probe produced."""
    probes = {id: _probes(data) for id, data in tokens.items()}
    missing, step = set(tokens), 1
    while texts := [text for id in missing for text in islice(probes[id], step)]:
        batch = tokenizer.encode_batch(texts, add_special_tokens=False, on_unknown="skip")
        missing.difference_update(np.unique(batch.ids).tolist())
        step = min(2 * step, 32)
    return sorted(missing)


def _probes(data: bytes) -> Iterator[str]:
    try:
        text = data.decode()
    except UnicodeDecodeError:
        return _completed(data)
    return (before + text + after for after, before in _SETTINGS)


def _completed(data: bytes) -> Iterator[str]:
    """Valid texts that hold these bytes, with the characters at their ends made whole."""
    parts = _PARTS.fullmatch(data)
    assert parts
    head, tail = parts[1], parts[3] or b""
    random = Random(0)
    for _ in range(COMPLETIONS):
        lead = random.choice(_leads(len(head))) if 0 < len(head) < 4 else b""
        last = tail or lead + data * (data == head)
        missing = f"{last[0]:08b}0".index("0") - len(last) if last else 0
        rest = bytes(random.choices(range(0x80, 0xC0), k=max(missing, 0)))
        with suppress(UnicodeDecodeError):
            yield random.choice(BEFORE[:3]) + (lead + data + rest).decode()


@cache
def _leads(following: int) -> list[bytes]:
    """Beginnings of characters that have room for this many more bytes."""
    characters = [chr(point).encode() for point in range(0x80, 0x20000, 0x40) if point >> 11 != 27]
    starts = {c[:cut] for c in characters for cut in range(1, len(c) - following + 1)}
    # A longer beginning is one of many more, so the short ones are repeated to be tried as often.
    return [start for start in sorted(starts) for _ in range(16 if len(start) == 1 else 1)]
