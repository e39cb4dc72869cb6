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
_SURROGATES = range(0xD800, 0xE000)
COMPLETIONS = 400  # tried for a token that holds part of a character
# A token's bytes: the end of a character, the middle, and a last character that may be cut short.
_PARTS = re.compile(rb"([\x80-\xbf]*)(.*?)([\xc0-\xff][\x80-\xbf]*)?", re.DOTALL)


def unreachable_ids(tokenizer: Tokenizer, tokens: Mapping[int, bytes]) -> list[int]:
    """Return the ids that no probe produced, of tokens that are given with their bytes.

    A probe is a text that holds the token's bytes. Most tokens are reached by their first, so each
    round tries more probes for the fewer tokens that are left.
    """
    probes = {id: _probes(data) for id, data in tokens.items()}
    missing, step = set(tokens), 1
    while texts := [text for id in missing for text in islice(probes[id], step)]:
        batch = tokenizer.encode_batch(texts, add_special_tokens=False, on_unknown="skip")
        missing.difference_update(np.unique(batch.ids).tolist())
        step = min(2 * step, 32)
    return sorted(missing)


def _probes(data: bytes) -> Iterator[str]:
    """Give texts that hold a token's bytes, starting with the token alone."""
    try:
        text = data.decode()
    except UnicodeDecodeError:
        return _completed(data)
    return (before + text + after for after, before in _SETTINGS)


def _completed(data: bytes) -> Iterator[str]:
    """Give valid texts that hold these bytes, with the characters at their ends made whole."""
    parts = _PARTS.fullmatch(data)
    assert parts
    head, tail = parts[1], parts[3] or b""
    random = Random(0)
    for _ in range(COMPLETIONS):
        lead = random.choice(_leads(len(head))) if 0 < len(head) < 4 else b""
        last = tail or lead + data * (data == head)  # the last character, as far as it goes
        # In UTF-8, a character has as many bytes as its first byte has leading ones.
        missing = f"{last[0]:08b}0".index("0") - len(last) if last else 0
        rest = bytes(random.choices(range(0x80, 0xC0), k=max(missing, 0)))
        with suppress(UnicodeDecodeError):
            yield random.choice(BEFORE[:3]) + (lead + data + rest).decode()


@cache
def _leads(following: int) -> list[bytes]:
    """Return the beginnings of characters that have room for this many more bytes."""
    # Each 64 code points differ only in their last byte, so one stands for them all.
    points = [point for point in range(0x80, 0x20000, 64) if point not in _SURROGATES]
    characters = [chr(point).encode() for point in points]
    starts = {c[:cut] for c in characters for cut in range(1, len(c) - following + 1)}
    # A longer beginning is one of many more, so the short ones are repeated to be tried as often.
    return [start for start in sorted(starts) for _ in range(16 if len(start) == 1 else 1)]
