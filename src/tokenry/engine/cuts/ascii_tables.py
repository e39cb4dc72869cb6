"""The cuts between ASCII characters, as three tables of 128 bytes that vectors can look up.

`left[a] & right[b] == 0` says that a cut is safe, as in `neighbours`, but these masks have only
eight bits. So the characters are put in eight groups. A character's left mask is its group's bit,
and its right mask has the bit of each group with a member that it may not be cut from. Where there
are more than eight kinds of character, some safe cuts are lost. The third table has the roles that
a character can play in the cuts that need context.
"""

from collections import Counter
from itertools import combinations
from string import ascii_letters, digits
from typing import NamedTuple

from tokenry.engine.cuts.ascii import BLANKS, AsciiCuts
from tokenry.engine.cuts.description import Cuts
from tokenry.engine.cuts.neighbours import NeighbourCuts

ASCII = "".join(map(chr, range(0x80)))
GROUPS = 8
# How much a lost cut matters, by the character on either side of it. The rest weigh 1.
COMMON, COMMON_WEIGHT = "etaoinsrhld \n.,", 20


class _Group(NamedTuple):
    """Some characters, and a bit for each right neighbour that one of them may not be cut from."""

    members: str
    unsafe: int

    def weight(self) -> int:
        return sum([COMMON_WEIGHT if c in COMMON else 1 for c in self.members])


_COMMON_BITS = sum([1 << ord(c) for c in COMMON])


def vector_tables(cuts: Cuts) -> bytes:
    """The left masks, the right masks and the roles, each in the form that the scanner looks up."""
    groups = _groups(cuts.neighbours)
    left, right = bytearray(0x80), bytearray(0x80)
    for bit, group in enumerate(groups):
        for c in range(0x80):
            left[c] |= (chr(c) in group.members) << bit
            right[c] |= (group.unsafe >> c & 1) << bit
    return b"".join(map(_as_differences, [left, right, _roles(cuts.ascii)]))


def _groups(cuts: NeighbourCuts) -> list[_Group]:
    """Start with a group for each left mask. While there are too many, join the cheapest two."""
    rights = [cuts.right.union(b) for b in ASCII]
    by_mask: dict[int, str] = {}
    for a in ASCII:
        mask = cuts.left.union(a)
        by_mask[mask] = by_mask.get(mask, "") + a
    groups: dict[_Group, int] = {}  # with the weight of each
    for mask, members in by_mask.items():
        group = _Group(members, sum([1 << b for b, right in enumerate(rights) if mask & right]))
        groups[group] = group.weight()
        if len(groups) > GROUPS:
            one, other = min(
                combinations(groups, 2),
                key=lambda pair: (
                    _loss(*pair) * groups[pair[0]] + _loss(*pair[::-1]) * groups[pair[1]]
                ),
            )
            joined = _Group(one.members + other.members, one.unsafe | other.unsafe)
            groups[joined] = groups.pop(one) + groups.pop(other)
    return list(groups)


def _loss(group: _Group, other: _Group) -> int:
    """The weight of the right neighbours that a group can no longer be cut from, beside another."""
    lost = other.unsafe & ~group.unsafe
    return lost.bit_count() + COMMON_WEIGHT * (lost & _COMMON_BITS).bit_count()


def _roles(cuts: AsciiCuts) -> bytearray:
    """A bit for each role, from the highest down, in the order of the fields of `Roles`."""
    firsts, seconds = _lead_halves(cuts.leads)
    roles = [BLANKS, cuts.indents, firsts, seconds, ascii_letters, digits, cuts.ungrouped]
    table = bytearray(0x80)
    for number, characters in enumerate(roles):
        for c in filter(str.isascii, characters):
            table[ord(c)] |= 0x80 >> number
    return table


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


def _as_differences(table: bytearray) -> bytes:
    """Each row of 16 bytes XOR the row before it, written twice to fill the widest vector."""
    changes = bytes([table[c] ^ (table[c - 16] if c >= 16 else 0) for c in range(0x80)])
    return b"".join([2 * changes[start : start + 16] for start in range(0, 0x80, 16)])
