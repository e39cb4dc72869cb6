"""Mutates the structure of JSON, since a mutation of its bytes seldom parses."""

import json
from collections.abc import Iterator
from random import Random
from typing import Any

EDGES = [
    *(None, True, False, [], {}, [[]], 0.5, -1e308, 1e308, 1e-320),
    *(-1, 0, 1, 2, 255, 256, 65_536, 2**22, 2**31 - 1, 2**31, 2**32, 2**63, 2**64),
    *("", " ", "a", "a b", "é", "▁", "😀", "\0", "\n", "\ud800", "../a", "a" * 300),
]


def mutate_json(data: bytes, random: Random, donor: Any = None) -> bytes:
    """Drop, repeat or replace a value: with an edge case, or a part of `data` or of `donor`."""
    try:
        root = [json.loads(data)]
        parts = [(key, owner[key]) for owner, key in _places([root[0], donor])]
    except (ValueError, RecursionError):
        return data
    owner, key = root, 0
    # Walk down from the top, so that a long vocabulary does not draw every mutation.
    while (keys := _keys(owner[key])) and (owner is root or random.random() < 0.75):
        owner, key = owner[key], random.choice(keys)
    namesakes = [part for name, part in parts if name == key]
    other_key, other = random.choice(parts)
    value = random.choice([random.choice(EDGES), random.choice(namesakes), other])
    value = json.loads(json.dumps(value))  # a copy, so that nothing holds itself
    match random.randrange(6), owner:
        case 0, _ if owner is not root:
            del owner[key]
        case 1, list():
            owner.insert(key, value)
        case 1, dict():
            owner[str(other_key)] = json.loads(json.dumps(other))
        case 2, dict():
            owner[str(value)[:300]] = owner.pop(key)
        case _:
            owner[key] = value
    return json.dumps(root[0], ensure_ascii=False).encode(errors="backslashreplace")


def _keys(value: Any) -> list[Any]:
    if isinstance(value, list):
        return list(range(len(value)))
    return list(value) if isinstance(value, dict) else []


def _places(value: Any) -> Iterator[tuple[Any, Any]]:
    for key in _keys(value):
        yield value, key
        yield from _places(value[key])
