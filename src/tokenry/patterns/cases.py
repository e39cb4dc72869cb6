"""Ignoring case. Oniguruma also lets one character match several, as `ß` does `ss`."""

from functools import cache

from tokenry.patterns.cursor import Cursor
from tokenry.patterns.tree import Chars, Node, Sequence, choice, sequence
from tokenry.unicode.sets import Ranges, contains, ranges_of, union
from tokenry.unicode.tables import case_groups, long_folds


class Letter(Chars, frozen=True):
    """A plain character whose case Oniguruma ignores, until `with_ligatures` has seen its run."""


@cache
def _partners() -> dict[int, str]:
    return {ord(character): group for group in case_groups() for character in group}


def fold(cursor: Cursor, members: Ranges) -> Ranges:
    """Where case is ignored, add the other cases of the members."""
    if "i" not in cursor.options:
        return members
    partners = _partners()
    size = sum(high - low + 1 for low, high in members)
    cursor.spend(min(size, len(partners)))
    if size < len(partners):
        points = [point for low, high in members for point in range(low, high + 1)]
    else:
        points = [point for point in partners if contains(members, point)]
    return union(members, ranges_of("".join(partners.get(point, "") for point in points)))


def _any_case(characters: str) -> Chars:
    return Chars(ranges_of("".join(_partners().get(ord(c), c) for c in characters)))


def with_long_folds(chars: Chars) -> Node:
    """A set that holds `ß` also matches `ss`."""
    if all(high < 0x80 or low == high in (0x17F, 0x212A) for low, high in chars.ranges):
        return chars  # ASCII, with the other cases of s and k
    folds = {text for one, text in long_folds().items() if contains(chars.ranges, ord(one))}
    return choice(chars, *(sequence(*map(_any_case, text)) for text in sorted(folds)))


@cache
def _ligatures() -> dict[tuple[Ranges, ...], str]:
    """The characters that fold to each run of letters."""
    found: dict[str, str] = {}
    for one, text in long_folds().items():
        found[text] = found.get(text, "") + one
    return {tuple(_any_case(c).ranges for c in text): ones for text, ones in found.items()}


def with_ligatures(node: Node) -> Node:
    """The letters `ss` also match `ß`. From left to right, the longest such run is taken."""
    items = _flat(node)
    letters = [item.ranges if isinstance(item, Letter) else () for item in items]
    if not any(letters):
        return node
    done: list[Node] = []
    at = 0
    while at < len(items):
        runs = (tuple(letters[at : at + size]) for size in (3, 2))
        if run := next(filter(_ligatures().__contains__, runs), ()):
            done.append(choice(sequence(*map(Chars, run)), _any_case(_ligatures()[run])))
        else:
            done.append(with_long_folds(Chars(letters[at])) if letters[at] else items[at])
        at += len(run) or 1
    return sequence(*done)


def _flat(node: Node) -> list[Node]:
    if isinstance(node, Sequence) and node.items:
        return [part for item in node.items for part in _flat(item)]
    return [node]
