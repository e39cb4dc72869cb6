"""Reads the rules out of a SentencePiece character map: a double-array trie and its strings."""

import struct
from collections import defaultdict

from tokenry.errors import FormatError

# The standard map has a quarter of a million keys, of up to 12 bytes.
MAX_NODES = 2_000_000
MAX_KEY_BYTES = 256


def read_rules(charsmap: bytes, max_key_bytes: int = MAX_KEY_BYTES) -> dict[str, str]:
    """Each key of at most `max_key_bytes`, with what replaces it."""
    try:
        (size,) = struct.unpack_from("<I", charsmap)
        units = struct.unpack_from(f"<{size // 4}I", charsmap, 4)
        return _walk(units, charsmap[4 + size :], max_key_bytes)
    except FormatError:
        raise
    except (struct.error, IndexError, ValueError) as error:
        raise FormatError(f"the normalizer's character map is damaged ({error})") from None


def _walk(units: tuple[int, ...], strings: bytes, max_key_bytes: int) -> dict[str, str]:
    # A unit lies at its parent's base XOR its label, so one pass finds every node's children.
    children = defaultdict(list)
    for place, unit in enumerate(units):
        if not unit >> 31 and (label := unit & 0xFF):
            children[place ^ label].append((bytes([label]), _base(place, unit), unit >> 8 & 1))

    rules = {}
    level = [(b"", _base(0, units[0]))]
    budget = MAX_NODES
    for _ in range(max_key_bytes):
        parents, level = level, []
        for prefix, parent in parents:
            for byte, base, ends_key in children.get(parent, ()):
                level.append((prefix + byte, base))
                if ends_key:
                    start = units[base] & 0x7FFFFFFF
                    rules[(prefix + byte).decode()] = strings[
                        start : strings.index(0, start)
                    ].decode()
            if len(level) > budget:
                raise FormatError(f"the character map is past the limit of {MAX_NODES} nodes")
        budget -= len(level)
    if level and max_key_bytes == MAX_KEY_BYTES:
        raise FormatError(f"the character map has a key of {MAX_KEY_BYTES} bytes or more")
    return rules


def _base(place: int, unit: int) -> int:
    return place ^ (unit >> 10) << ((unit & 1 << 9) >> 6)
