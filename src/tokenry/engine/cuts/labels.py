"""A value for every character, held as a byte for each that indexes a short list of values."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping

import cython

# Characters from here on are rare, and never get a cut; the tables stay small and quick to make.
COVERED = 0x20000
# The mask of all ones, which forbids every cut.
NEVER = -1


@cython.final
@cython.cclass
class Labels:
    """The label of character `c` is `labels[table[c]]`. It is usually a mask; label 0 is NEVER."""

    table = cython.declare(bytes, visibility="public")
    labels = cython.declare(list, visibility="public")
    _indexes: dict[Hashable, int]

    def __init__(self, table: bytes) -> None:
        self.table = table
        self.labels = [NEVER]
        self._indexes = {NEVER: 0}

    @cython.ccall
    def index(self, label: Hashable) -> int:
        """The number of a label, which is added if new. Past 255 it is NEVER's, which is safe."""
        if label not in self._indexes and len(self.labels) < 256:
            self._indexes[label] = len(self.labels)
            self.labels.append(label)
        return self._indexes.get(label, 0)

    @cython.ccall
    def union(self, characters: Iterable[str]) -> int:
        """The union of these characters' masks."""
        mask = 0
        for character in characters:
            c: cython.int = ord(character)
            mask |= self.labels[self.table[c]] if c < len(self.table) else NEVER
        return mask

    def paired_with(self, classes: bytes) -> Labels:
        """Label each character with the pair of its class and its present label.

        `classes` has a byte for each of at least COVERED characters.
        """
        result = Labels(b"")
        table = bytearray(COVERED)
        known = bytearray(256 * 256)  # the new label's number, by class and old number
        old: cython.p_const_uchar = self.table
        other: cython.p_const_uchar = classes
        new: cython.p_uchar = table
        memo: cython.p_uchar = known
        c: cython.int
        for c in range(len(table)):
            pair: cython.int = other[c] * 256 + old[c]
            if not memo[pair] and len(result.labels) < 256:
                memo[pair] = result.index((other[c], self.labels[old[c]]))
            new[c] = memo[pair]
        result.table = bytes(table)
        return result

    def renamed(self, labels: Iterable[Hashable], changes: Mapping[str, int]) -> Labels:
        """Give each label but the first a new value, and then single characters theirs."""
        result = Labels(b"")
        indexes = bytes([0, *map(result.index, labels)]).ljust(256, b"\0")
        table = bytearray(self.table.translate(indexes))
        for character, label in changes.items():
            if ord(character) < COVERED:
                table[ord(character)] = result.index(label)
        result.table = bytes(table)
        return result

    def of_images(
        self, images: Mapping[str, str], others: Labels, end: cython.int
    ) -> dict[str, int]:
        """For the character at this `end` (0 or -1) of each key, the union of its images' masks.

        If that character is not a key by itself, it may also stay, with its mask in `others`.
        Beside a character that vanishes, the neighbour that counts is out of sight: no cut is safe.
        """
        masks: dict[str, int] = {}
        key: str
        image: str
        for key, image in images.items():
            character = key[end]
            if character not in masks:
                masks[character] = 0 if character in images else others.union(character)
            masks[character] |= self.union(image[end]) if image else NEVER
        return masks


def adjacent_pairs(texts: Iterable[str]) -> set[str]:
    """The pairs of characters that follow each other in a text."""
    pairs: set[str] = set()
    memory = bytearray(8 << 16)
    recent = cython.cast(cython.p_ulonglong, cython.cast(cython.p_char, memory))
    text: str
    at: cython.Py_ssize_t
    for text in texts:
        for at in range(len(text) - 1):
            # Most pairs have just been seen, and need no string. `recent` holds each as one
            # number, never 0, in a slot given by its remainder by a prime.
            pair: cython.ulonglong = ord(text[at]) + 1
            pair = pair << 32 | ord(text[at + 1])
            slot: cython.uint = pair % 65521
            if recent[slot] != pair:
                recent[slot] = pair
                pairs.add(text[at : at + 2])
    return pairs
