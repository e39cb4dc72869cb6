"""The cuts between ASCII characters, as tables that vectors can look up.

A vector look-up has 16 entries, so each character first gets one of 16 classes. Where a tokenizer
tells more kinds of character apart, the most similar are joined, and some safe cuts are lost.

- Between two classes: a left class has one bit of 16, and a right class has the bits of the left
  ones that it may not be cut from. The 16 bits take two tables on each side.
- With context: a rule is one bit in four tables, for the two characters before a place and the two
  after it. The rule holds if all four have its bit. A lead is `first, second | letter, anything`.
"""

from collections import Counter
from collections.abc import Collection
from functools import lru_cache
from heapq import heapify, heappop, heappush
from itertools import combinations
from string import ascii_letters, digits
from typing import NamedTuple

from tokenry.engine.cuts.ascii import BLANKS, AsciiCuts
from tokenry.engine.cuts.description import Cuts

ASCII = "".join(map(chr, range(0x80)))
CLASSES = 16
# A lost cut counts this many times if it lies beside one of the common characters.
COMMON, COMMON_WEIGHT = "etaoinsrhld \n.,", 20
_COMMON_BITS = sum([1 << ord(c) for c in COMMON])


class _Class(NamedTuple):
    """Characters, as a bit for each; and those that one of them may not be cut from, on each side.

    `roles` has a bit for each set in `_roles` that holds all the members.
    """

    members: int
    unsafe_before: int
    unsafe_after: int
    roles: int


def vector_tables(cuts: Cuts) -> bytes:
    """The rows of 16 bytes that scanner.pxd names, each written twice to fill the widest vector."""
    roles = _roles(cuts.ascii)
    classes = _classes(cuts, roles)
    numbers = [
        next(n for n, one in enumerate(classes) if one.members >> c & 1) for c in range(0x80)
    ]
    # Each row of class numbers is stored XOR the row before it; the scanner says why.
    changes = [numbers[c] ^ (numbers[c - 16] if c >= 16 else 0) for c in range(0x80)]
    rows = [changes[start : start + 16] for start in range(0, 0x80, 16)]
    lefts = [1 << n for n in range(len(classes))]
    rights = [
        sum([1 << n for n, left in enumerate(classes) if left.unsafe_after & right.members])
        for right in classes
    ]
    rows += [
        [mask >> shift & 0xFF for mask in side] for shift in (0, 8) for side in (lefts, rights)
    ]
    rows += [[one.roles >> 4 * place & 0xF for one in classes] for place in range(5)]
    return b"".join([2 * bytes(row).ljust(16, b"\0") for row in rows])


def _roles(cuts: AsciiCuts) -> list[Collection[str]]:
    """Four sets for each of five tables. In the first four, the sets at one position are a rule."""
    firsts, seconds = _lead_halves(cuts.leads)
    grouped = digits if cuts.group else ""
    before_groups = {*ASCII} - cuts.ungrouped - {*digits}
    return [
        *(firsts, ASCII, grouped, ""),  # two before the place
        *(seconds, BLANKS, grouped, ""),  # just before it
        *(ascii_letters if firsts else "", BLANKS, grouped, ""),  # just after it
        *(ASCII, cuts.indents, grouped, ""),  # two after it
        *(grouped, before_groups, "", ""),  # for the groups of digits
    ]


def _classes(cuts: Cuts, roles: list[Collection[str]]) -> list[_Class]:
    """Start with a class for each kind of character. While there are too many, join two."""
    lefts = [cuts.neighbours.left.union(c) for c in ASCII]
    rights = [cuts.neighbours.right.union(c) for c in ASCII]
    befores = {mask: _bits([left & mask for left in lefts]) for mask in {*rights}}
    afters = {mask: _bits([right & mask for right in rights]) for mask in {*lefts}}
    kinds: dict[tuple[int, int, int], int] = {}
    for c, character in enumerate(ASCII):
        kind = befores[rights[c]], afters[lefts[c]], _bits([character in role for role in roles])
        kinds[kind] = kinds.get(kind, 0) | 1 << c
    classes = [_Class(members, *kind) for kind, members in kinds.items()]
    pairs = combinations(range(len(classes) if len(classes) > CLASSES else 0), 2)
    heapify(losses := [(_loss(classes[a], classes[b]), b, a) for a, b in pairs])
    left = set(range(len(classes)))
    while len(left) > CLASSES:
        _, b, a = heappop(losses)
        if a in left and b in left:
            left -= {a, b}
            classes.append(joined := _joined(classes[a], classes[b]))
            for other in left:
                heappush(losses, (_loss(classes[other], joined), len(classes) - 1, other))
            left.add(len(classes) - 1)
    return [classes[number] for number in sorted(left)]


def _bits(flags: list[int]) -> int:
    return sum([1 << n for n, flag in enumerate(flags) if flag])


def _joined(a: _Class, b: _Class) -> _Class:
    return _Class(a[0] | b[0], a[1] | b[1], a[2] | b[2], a.roles & b.roles)


def _loss(a: _Class, b: _Class) -> int:
    """The weight of the cuts that joining two classes gives up."""
    return _loss_to(a, b) + _loss_to(b, a)


def _loss_to(one: _Class, other: _Class) -> int:
    lost = _weight(other.unsafe_before & ~one.unsafe_before)
    lost += _weight(other.unsafe_after & ~one.unsafe_after)
    return _weight(one.members) * (lost + COMMON_WEIGHT * (one.roles & ~other.roles).bit_count())


@lru_cache(4096)  # most sets of characters are weighed several times
def _weight(characters: int) -> int:
    return characters.bit_count() + COMMON_WEIGHT * (characters & _COMMON_BITS).bit_count()


def _lead_halves(leads: frozenset[str]) -> tuple[set[str], set[str]]:
    """Two sets of characters such that any of the first before any of the second is a lead.

    The character with the most missing pairs is dropped, until none is missing.
    """
    halves = {lead[0] for lead in leads}, {lead[1] for lead in leads}
    missing = {a + b for a in halves[0] for b in halves[1]} - leads
    while missing:
        places = [(side, pair[side]) for pair in sorted(missing) for side in (0, 1)]
        (side, worst), _ = Counter(places).most_common(1)[0]
        halves[side].remove(worst)
        missing = {pair for pair in missing if pair[side] != worst}
    return halves
