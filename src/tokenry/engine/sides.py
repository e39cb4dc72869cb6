"""A small number or other label for every character, in tables that are quick to combine."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping

import cython

# Characters from here on are rare, and never get a cut; the tables stay small and quick to make.
COVERED = 0x20000
# The mask that forbids every cut. No mask is 0: left ones have bit 0, and right ones bit 1.
NEVER = -1


@cython.final
@cython.cclass
class Side:
    """A label, usually a mask, for each character: `labels[table[c]]`. Label 0 is NEVER."""

    table = cython.declare(bytes, visibility="public")
    labels = cython.declare(list, visibility="public")
    _indexes: dict[Hashable, int]

    def __init__(self, table: bytes) -> None:
        self.table = table
        self.labels = [NEVER]
        self._indexes = {NEVER: 0}

    @cython.ccall
    def index(self, label: Hashable) -> int:
        """A label that no longer fits in a byte becomes NEVER, which is always safe."""
        if label not in self._indexes and len(self.labels) < 256:
            self._indexes[label] = len(self.labels)
            self.labels.append(label)
        return self._indexes.get(label, 0)

    @cython.ccall
    def of(self, characters: Iterable[str]) -> int:
        """The union of these characters' masks."""
        mask = 0
        for character in characters:
            c: cython.int = ord(character)
            mask |= self.labels[self.table[c]] if c < len(self.table) else NEVER
        return mask

    def with_classes(self, classes: bytes) -> Side:
        """Label each character with the pair of its class and its present label."""
        result = Side(b"")
        table = bytearray(COVERED)
        known = bytearray(0x10000)
        old: cython.p_const_uchar = self.table
        other: cython.p_const_uchar = classes
        new: cython.p_uchar = table
        memo: cython.p_uchar = known
        c: cython.int
        for c in range(len(table)):
            pair: cython.int = other[c] << 8 | old[c]
            if not memo[pair] and len(result.labels) < 256:
                memo[pair] = result.index((other[c], self.labels[old[c]]))
            new[c] = memo[pair]
        result.table = bytes(table)
        return result

    def renamed(self, labels: Iterable[Hashable], changes: Mapping[str, int]) -> Side:
        """Give each label but the first a new value, and then single characters theirs."""
        result = Side(b"")
        indexes = bytes([0, *map(result.index, labels)]).ljust(256, b"\0")
        table = bytearray(self.table.translate(indexes))
        for character, label in changes.items():
            if ord(character) < COVERED:
                table[ord(character)] = result.index(label)
        result.table = bytes(table)
        return result

    def images(self, images: Mapping[str, str], others: Side, end: cython.int) -> dict[str, int]:
        """For the character at this `end` (0 or -1) of each key, the union of its images' masks.

        Beside a character that vanishes, the neighbour that counts is out of sight: no cut is safe.
        """
        masks: dict[str, int] = {}
        key: str
        image: str
        for key, image in images.items():
            character = key[end]
            if character not in masks:
                masks[character] = 0 if character in images else others.of(character)
            masks[character] |= self.of(image[end]) if image else NEVER
        return masks


def neighbours(texts: Iterable[str]) -> set[str]:
    """The pairs of characters that follow each other in a text."""
    pairs: set[str] = set()
    memory = bytearray(8 << 16)
    recent = cython.cast(cython.p_ulonglong, cython.cast(cython.p_char, memory))
    text: str
    at: cython.Py_ssize_t
    for text in texts:
        for at in range(len(text) - 1):
            # Most pairs have just been seen, and need no string.
            pair: cython.ulonglong = ord(text[at]) + 1
            pair = pair << 32 | ord(text[at + 1])
            slot: cython.uint = pair % 65521
            if recent[slot] != pair:
                recent[slot] = pair
                pairs.add(text[at : at + 2])
    return pairs
