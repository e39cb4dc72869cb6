"""Safe cuts: the places where `encode(left + right) == encode(left) + encode(right)`.

The cuts here depend only on the characters `a` and `b` beside them, unlike those of `far_cuts` and
`fragments`. Each character has a left and a right mask, and a place is safe if `left(a) & right(b)`
is 0. So a character that can become several others gets the union of their masks. Each step of the
pipeline turns the cuts of its output into those of its input, starting from the model.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from tokenry.engine.sides import COVERED, Side, neighbours
from tokenry.engine.unicode import Ranges

CODE_POINTS = 0x110000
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
        pairs = neighbours(texts)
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
        return base.relabel(
            self.left.images(images, base.left, -1), self.right.images(images, base.right, 0)
        )


def _uniform(mask: int) -> Side:
    side = Side(b"")
    side.table = bytes([side.index(mask)]) * COVERED
    return side
