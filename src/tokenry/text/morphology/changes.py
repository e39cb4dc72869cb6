"""Makes and undoes the sound changes at the end of a morpheme."""

import re
from typing import NamedTuple

import cython


class Change(NamedTuple):
    """The ending `old` becomes `new`, after sounds that match `kept`, in the kinds `of`."""

    old: str
    new: str
    kept: re.Pattern[str]
    of: frozenset[str]
    cost: float


@cython.final
@cython.cclass
class Join:
    """The changes that can happen to the end of a morpheme before one particular next morpheme."""

    changes: list[tuple[str, str, re.Pattern[str], frozenset[str], float]]
    pairs: list[tuple[str, str]]

    def __init__(self, changes: tuple[Change, ...]) -> None:
        self.changes = [(*change,) for change in changes]  # plain tuples unpack faster
        self.pairs = list(dict.fromkeys([("", ""), *((one.old, one.new) for one in changes)]))

    def forms(self, sounds: str, kind: str) -> list[tuple[str, float]]:
        """Each way to say a morpheme here, with its cost. The last is the regular one."""
        found = []
        for old, new, kept, of, cost in self.changes:
            if sounds.endswith(old) and (not of or kind in of):
                stem = sounds[: len(sounds) - len(old)]
                if kept.search(stem):
                    found.append((stem + new, cost))
                    if not cost:
                        return found
        return [*found, (sounds, 0)]

    def undone(self, sounds: str) -> list[tuple[int, str]]:
        """Each way to undo a change: how many of the sounds stay, and the ending that they had."""
        return [(len(sounds) - len(new), old) for old, new in self.pairs if sounds.endswith(new)]
