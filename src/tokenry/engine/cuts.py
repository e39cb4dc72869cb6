"""Safe cuts: the places where `encode(left + right) == encode(left) + encode(right)`.

Whether a place is safe depends on the characters `a` and `b` beside it, and on nothing else. Each
character has a left and a right mask, and a place is safe if `left(a) & right(b)` is 0. So a
character that can become several others gets the union of their masks. Each step of the pipeline
turns the cuts of its output into those of its input, starting from the model.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from operator import add
from typing import Any

import cython

from tokenry.engine.unicode import Ranges

CODE_POINTS = 0x110000
# Characters from here on are rare, and never get a cut; the tables stay small and quick to make.
COVERED = 0x20000
# The mask that forbids every cut. No mask is 0: left ones have bit 0, and right ones bit 1.
NEVER = -1
ANY = b"\1" * COVERED
# `forbid_inside` tells this many characters apart, and treats the rest as one.
DISTINGUISHED = 100


def members(ranges: Ranges) -> bytes:
    """A table with 1 for each code point in the ranges, and 0 for the others."""
    table = bytearray(CODE_POINTS)
    for first, last in ranges:
        table[first : last + 1] = b"\1" * (last + 1 - first)
    return bytes(table)


def singles(characters: Iterable[str]) -> bytes:
    return members(tuple([(c, c) for c in map(ord, characters)]))


class Side:
    """A label, usually a mask, for each character: `labels[table[c]]`. Label 0 is NEVER."""

    def __init__(self, table: bytes) -> None:
        self.table = table
        self.labels: list[Any] = [NEVER]
        self._indexes: dict[Hashable, int] = {NEVER: 0}

    def index(self, label: Hashable) -> int:
        """A label that no longer fits in a byte becomes NEVER, which is always safe."""
        if label not in self._indexes and len(self.labels) < 256:
            self._indexes[label] = len(self.labels)
            self.labels.append(label)
        return self._indexes.get(label, 0)

    def of(self, characters: Iterable[str]) -> int:
        """The union of these characters' masks."""
        mask = 0
        for c in map(ord, characters):
            mask |= self.labels[self.table[c]] if c < COVERED else NEVER
        return mask

    def of_last(self, image: str) -> int:
        """Beside a character that vanishes, the neighbour that counts is out of sight."""
        return self.of(image[-1]) if image else NEVER

    def of_first(self, image: str) -> int:
        return self.of_last(image[:1])

    def with_classes(self, classes: bytes) -> "Side":
        """Label each character with the pair of its class and its present label."""
        result = Side(b"")
        table = bytearray(COVERED)
        known = bytearray(0x10000)
        old: cython.p_const_uchar = self.table
        other: cython.p_const_uchar = classes
        new: cython.p_uchar = table
        memo: cython.p_uchar = known
        c: cython.int
        for c in range(COVERED):
            pair: cython.int = other[c] << 8 | old[c]
            if not memo[pair] and len(result.labels) < 256:
                memo[pair] = result.index((other[c], self.labels[old[c]]))
            new[c] = memo[pair]
        result.table = bytes(table)
        return result

    def renamed(self, labels: Iterable[Hashable], changes: Mapping[str, int]) -> "Side":
        """Give each label but the first a new value, and then single characters theirs."""
        result = Side(b"")
        indexes = bytes([0, *map(result.index, labels)]).ljust(256, b"\0")
        table = bytearray(self.table.translate(indexes))
        for character, label in changes.items():
            if ord(character) < COVERED:
                table[ord(character)] = result.index(label)
        result.table = bytes(table)
        return result


class Cuts:
    """If `starts_matter`, a snippet that starts its document is encoded in a way of its own."""

    def __init__(self, left: Side, right: Side, starts_matter: bool = False) -> None:
        self.left, self.right, self.starts_matter = left, right, starts_matter

    @staticmethod
    def nowhere() -> "Cuts":
        return Cuts(Side(bytes(COVERED)), Side(bytes(COVERED)), starts_matter=True)

    @staticmethod
    def between_pieces() -> "Cuts":
        """For a model that allows no cut inside a piece."""
        return Cuts(Side(bytes(COVERED)), Side(bytes(COVERED)))

    @staticmethod
    def everywhere() -> "Cuts":
        return Cuts.between_pieces().relate(ANY, lambda *_: True)

    def minding_starts(self) -> "Cuts":
        return Cuts(self.left, self.right, starts_matter=True)

    def relate(
        self,
        classes: bytes,
        is_safe: Callable[[int, int, int, int], object],
        right_classes: bytes | None = None,
    ) -> "Cuts":
        """The cuts where `is_safe(class of a, class of b, left mask of a, right mask of b)`."""
        left = self.left.with_classes(classes)
        right = self.right.with_classes(right_classes or classes)
        columns = [
            tuple([not is_safe(a, b, left_mask, right_mask) for a, left_mask in left.labels[1:]])
            for b, right_mask in right.labels[1:]
        ]
        bits = {column: 4 << index for index, column in enumerate(dict.fromkeys(columns))}
        left_masks = [
            1 | sum([bit for column, bit in bits.items() if column[row]])
            for row in range(len(left.labels) - 1)
        ]
        right_masks = [2 | bits[column] for column in columns]
        return Cuts(
            left.renamed(left_masks, {}), right.renamed(right_masks, {}), self.starts_matter
        )

    def relabel(self, left: Mapping[str, int], right: Mapping[str, int]) -> "Cuts":
        """Give some characters other masks."""
        return Cuts(
            self.left.renamed(self.left.labels[1:], left),
            self.right.renamed(self.right.labels[1:], right),
            self.starts_matter,
        )

    def forbid(self, lefts: bytes, rights: bytes) -> "Cuts":
        """No cut between a member of one table and a member of the other."""
        return self.relate(lefts, lambda a, b, left, right: not ((a and b) or left & right), rights)

    def forbid_inside(self, texts: Iterable[str]) -> "Cuts":
        """No cut between two characters that are neighbours in one of the texts."""
        pairs: set[str] = set()
        for text in texts:
            pairs.update(map(add, text, text[1:]))
        table = bytearray(CODE_POINTS)
        for rank, (character, _) in enumerate(Counter("".join(sorted(pairs))).most_common()):
            table[ord(character)] = 1 + min(rank, DISTINGUISHED)
        joined = {(table[ord(pair[0])], table[ord(pair[1])]) for pair in pairs}
        return self.relate(
            bytes(table[:COVERED]), lambda a, b, left, right: not (left & right or (a, b) in joined)
        )

    def before_mapping(self, images: Mapping[str, str], others: str = "") -> "Cuts":
        """The cuts of a text in which each key, if no cut is inside it, becomes its image.

        A character that is no key stays or, if `others` are given, becomes some of those.
        """
        base = self
        if others:
            last, first = self.left.of(others), self.right.of(others)
            base = Cuts(_uniform(last), _uniform(first), self.starts_matter)
        left: dict[str, int] = {}
        right: dict[str, int] = {}
        for key, image in images.items():
            a, b = key[-1], key[0]
            if a not in left:
                left[a] = 0 if a in images else base.left.of(a)
            if b not in right:
                right[b] = 0 if b in images else base.right.of(b)
            left[a] |= self.left.of_last(image)
            right[b] |= self.right.of_first(image)
        return base.relabel(left, right)


def _uniform(mask: int) -> Side:
    side = Side(b"")
    side.table = bytes([side.index(mask)]) * COVERED
    return side
