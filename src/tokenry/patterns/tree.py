"""A pattern as a tree, free of any dialect. Anchors are written as lookarounds."""

from typing import Protocol

import msgspec

from tokenry.unicode.sets import Ranges, ranges_of


class Pattern(Protocol):
    """What a tree is parsed from, such as a spec's Pattern."""

    @property
    def source(self) -> str: ...
    @property
    def dialect(self) -> str: ...
    def __hash__(self) -> int: ...


class Chars(msgspec.Struct, frozen=True):
    """One character of a set."""

    ranges: Ranges


class Sequence(msgspec.Struct, frozen=True):
    """The items, one after another."""

    items: "tuple[Node, ...]"


class Choice(msgspec.Struct, frozen=True):
    """The first option that lets the whole pattern match."""

    options: "tuple[Node, ...]"


class Repeat(msgspec.Struct, frozen=True):
    """An item from `least` to `most` times: as often as can be, or as seldom if `lazy`."""

    item: "Node"
    least: int = 0
    most: int | None = None
    lazy: bool = False


class Look(msgspec.Struct, frozen=True):
    """A test of the text after or before a place, which takes none of it."""

    item: "Node"
    behind: bool = False
    negated: bool = False


class Atomic(msgspec.Struct, frozen=True):
    """Keeps the item's first match, whatever follows. A possessive quantifier is one of these."""

    item: "Node"


class Capture(msgspec.Struct, frozen=True):
    """A numbered group, whose text a Backreference can repeat."""

    item: "Node"


class Backreference(msgspec.Struct, frozen=True):
    """The text that an earlier group matched."""

    number: int


Node = Chars | Sequence | Choice | Repeat | Look | Atomic | Capture | Backreference


def sequence(*items: Node) -> Node:
    return items[0] if len(items) == 1 else Sequence(items)


def choice(*options: Node) -> Node:
    return options[0] if len(options) == 1 else Choice(options)


def literal(text: str) -> Node:
    return sequence(*(Chars(ranges_of(character)) for character in text))


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case Sequence(nodes) | Choice(nodes):
            return nodes
        case Repeat(item) | Look(item) | Atomic(item) | Capture(item):
            return (item,)
    return ()


def can_be_empty(node: Node) -> bool:
    match node:
        case Chars():
            return False
        case Choice(options):
            return any(map(can_be_empty, options))
        case Look() | Repeat(least=0):
            return True
    return all(map(can_be_empty, children(node)))
