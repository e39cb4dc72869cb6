"""Safe cuts that depend only on the two characters beside them.

The plain version is a table of yes or no for every pair of characters `a`, `b`. That is too large,
so each character has two bit masks: a left one for when it is `a`, and a right one for when it is
`b`. A bit is one reason against a cut, and a cut is safe if `left[a] & right[b] == 0`.

Take a model that forbids cuts between two letters (the bit of value 4) and two digits (8):

    left["x"] = right["x"] = 4     "x|x" is unsafe, as 4 & 4 is not 0
    left["1"] = right["1"] = 8     "x|1" is safe

Masks make the way back through a normalizer easy. If one turns "½" into "1", then "½" takes the
masks of "1". If it might give "x" or "1", it takes their union, 12, and is safe only where both
are.

Every left mask also has the bit of value 1, and every right mask that of value 2. So no mask is 0,
and the mask NEVER, of all ones, rules a cut out whatever the neighbour is.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from tokenry.engine.cuts.labels import COVERED, Labels, adjacent_pairs
from tokenry.unicode.sets import CODE_POINTS, Ranges

LEFT_BIT, RIGHT_BIT, FIRST_FREE_BIT = 1, 2, 4
# A table has a byte for each character: its class, or 1 and 0 for whether it is in a set.
ANY = b"\1" * COVERED
# `forbid_inside` tells this many characters apart, and treats the rest as one.
DISTINGUISHED = 100


def table_of_ranges(ranges: Ranges) -> bytes:
    """A table with 1 for each code point in the ranges, and 0 for the others."""
    table = bytearray(CODE_POINTS)
    for first, last in ranges:
        table[first : last + 1] = b"\1" * (last + 1 - first)
    return bytes(table)


def table_of(characters: Iterable[str]) -> bytes:
    """A table with 1 for each of the characters, and 0 for the others."""
    return table_of_ranges(tuple([(c, c) for c in map(ord, characters)]))


class NeighbourCuts:
    """The left and the right mask of every character.

    If `starts_matter`, the start of a document is encoded in a way of its own, for example with a
    space put before it. The cache then keeps a document's first snippet apart from others like it.
    """

    def __init__(self, left: Labels, right: Labels, starts_matter: bool = False) -> None:
        self.left, self.right, self.starts_matter = left, right, starts_matter

    @staticmethod
    def none() -> "NeighbourCuts":
        """No cuts, as inside most models' pieces. A splitter then adds those between pieces."""
        return NeighbourCuts(Labels(bytes(COVERED)), Labels(bytes(COVERED)))

    @staticmethod
    def everywhere() -> "NeighbourCuts":
        return NeighbourCuts.none().where(ANY, lambda *_: True)

    def with_starts_apart(self) -> "NeighbourCuts":
        """The same cuts, for a step that treats the start of a document specially."""
        return NeighbourCuts(self.left, self.right, starts_matter=True)

    def allows(self, a: str, b: str) -> bool:
        """Whether a cut is safe between two characters."""
        return not self.left.union(a) & self.right.union(b)

    def where(
        self,
        classes: bytes,
        is_safe: Callable[[int, int, int, int], object],
        right_classes: bytes | None = None,
    ) -> "NeighbourCuts":
        """New cuts, where `is_safe(class of a, class of b, left mask of a, right mask of b)`.

        Characters with the same class and mask behave alike, so `is_safe` fills a small table with
        a row for each such group on the left and a column for each on the right. Every distinct
        column becomes one bit: its own group has it on the right, and the rows that it is unsafe
        with have it on the left. Label 0 is skipped: after pairing it holds only the groups that
        found no room, and they get NEVER.
        """
        left = self.left.paired_with(classes)
        right = self.right.paired_with(right_classes or classes)
        columns = [
            tuple([not is_safe(a, b, left_mask, right_mask) for a, left_mask in left.labels[1:]])
            for b, right_mask in right.labels[1:]
        ]
        bits = {column: FIRST_FREE_BIT << n for n, column in enumerate(dict.fromkeys(columns))}
        left_masks = [
            LEFT_BIT | sum([bit for column, bit in bits.items() if column[row]])
            for row in range(len(left.labels) - 1)
        ]
        right_masks = [RIGHT_BIT | bits[column] for column in columns]
        return NeighbourCuts(
            left.renamed(left_masks, {}), right.renamed(right_masks, {}), self.starts_matter
        )

    def with_masks(self, left: Mapping[str, int], right: Mapping[str, int]) -> "NeighbourCuts":
        """Give some characters other masks."""
        return NeighbourCuts(
            self.left.renamed(self.left.labels[1:], left),
            self.right.renamed(self.right.labels[1:], right),
            self.starts_matter,
        )

    def forbid(self, lefts: bytes, rights: bytes) -> "NeighbourCuts":
        """Remove the cuts between a member of one table and a member of the other."""
        return self.where(lefts, lambda a, b, left, right: not ((a and b) or left & right), rights)

    def forbid_inside(self, texts: Iterable[str]) -> "NeighbourCuts":
        """Remove the cuts between two characters that follow each other in one of the texts."""
        pairs = adjacent_pairs(texts)
        table = bytearray(CODE_POINTS)
        for rank, (character, _) in enumerate(Counter("".join(sorted(pairs))).most_common()):
            table[ord(character)] = 1 + min(rank, DISTINGUISHED)
        joined = {(table[ord(pair[0])], table[ord(pair[1])]) for pair in pairs}
        return self.where(
            bytes(table[:COVERED]), lambda a, b, left, right: not (left & right or (a, b) in joined)
        )

    def before_mapping(self, images: Mapping[str, str], others: str = "") -> "NeighbourCuts":
        """The cuts before a step that replaces each key of `images` with its value.

        A character that is no key stays or, if `others` are given, becomes some of those. If a key
        has several characters, the caller must forbid the cuts inside it.
        """
        base = self
        if others:
            last, first = self.left.union(others), self.right.union(others)
            base = NeighbourCuts(_uniform(last), _uniform(first), self.starts_matter)
        return base.with_masks(
            self.left.of_images(images, base.left, -1), self.right.of_images(images, base.right, 0)
        )


def _uniform(mask: int) -> Labels:
    labels = Labels(b"")
    labels.table = bytes([labels.index(mask)]) * COVERED
    return labels
