"""Turns a tree into a Thompson automaton whose branches are in order of priority.

Characters that no set of the pattern tells apart share a *column*, and the end of the text has
the last one. A set of columns is a bit mask.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from operator import or_

from tokenry.patterns.tree import (
    Atomic,
    Capture,
    Chars,
    Choice,
    Look,
    Node,
    Repeat,
    Sequence,
    can_be_empty,
    children,
)
from tokenry.unicode.sets import CODE_POINTS, Ranges

MAX_CLASSES = 255
MAX_WORK = 500_000  # in steps of about a microsecond

ACCEPT = 0


class BeyondAutomaton(Exception):
    """The pattern needs backtracking, or its automaton would be too large."""


def _sets(node: Node) -> Iterator[Ranges]:
    if isinstance(node, Chars):
        yield node.ranges
    for child in children(node):
        yield from _sets(child)


class Nfa:
    """The automaton of a tree. Building it may take at most `budget` units of work."""

    def __init__(self, tree: Node, budget: int = MAX_WORK) -> None:
        self.work = 0
        self.budget = budget
        # Each node is (columns that may come next, whether it consumes one, nodes to go on to).
        self.nodes: list[tuple[int, bool, tuple[int, ...]]] = [(0, False, ())]
        self._partition(tree)
        self.start = self._build(tree, ACCEPT)

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > self.budget:
            raise BeyondAutomaton

    def _partition(self, tree: Node) -> None:
        """Sweep over the code points, noting which sets hold each stretch of them."""
        bits: dict[Ranges, int] = {}
        toggles: dict[int, int] = defaultdict(int, {CODE_POINTS: 0})
        for ranges in _sets(tree):
            self.spend(len(ranges))
            if ranges not in bits:
                bit = bits[ranges] = 1 << len(bits)
                for low, high in ranges:
                    toggles[low] ^= bit
                    toggles[high + 1] ^= bit
        columns: dict[int, bytes] = {}
        stretches = []
        start = holders = 0
        for stop in sorted(toggles):
            if stop:
                if holders not in columns:
                    if len(columns) == MAX_CLASSES:
                        raise BeyondAutomaton
                    columns[holders] = bytes([len(columns)])
                stretches.append(columns[holders] * (stop - start))
            start, holders = stop, holders ^ toggles[stop]
        self.classes = b"".join(stretches)
        self.width = len(columns) + 1
        self.every_column = (1 << self.width) - 1
        self._masks = {
            ranges: sum(1 << column for column, holders in enumerate(columns) if holders & bit)
            for ranges, bit in bits.items()
        }

    def _add(self, columns: int, *targets: int, consumes: bool = False) -> int:
        self.nodes.append((columns, consumes, targets))
        return len(self.nodes) - 1

    def _build(self, node: Node, then: int) -> int:
        """Add the nodes that match `node` and go on to `then`; give the first."""
        self.spend(10)
        match node:
            case Chars(ranges):
                return self._add(self._masks[ranges], then, consumes=True)
            case Sequence(items):
                for item in reversed(items):
                    then = self._build(item, then)
                return then
            case Choice(options):
                return self._add(self.every_column, *(self._build(one, then) for one in options))
            case Capture(item) | Atomic(Chars() as item):
                return self._build(item, then)
            case Look():
                return self._add(self._peek(node), then)
            case Repeat():
                return self._repeat(node, then, stop=then)
            case Atomic(Repeat(Chars() as item, lazy=False) as repeat):
                # A possessive repeat stops short of its limit only where it cannot go on.
                return self._repeat(repeat, then, stop=self._build(Look(item, negated=True), then))
        raise BeyondAutomaton

    def _repeat(self, repeat: Repeat, then: int, stop: int) -> int:
        """Go on to `then` after the greatest count, and to `stop` after any other."""
        if repeat.most != 1 and can_be_empty(repeat.item):
            raise BeyondAutomaton  # An empty round ends a backtracker's loop, but not ours.
        order = -1 if repeat.lazy else 1
        if repeat.most is None:
            then = self._add(0)
            targets = (self._build(repeat.item, then), stop)[::order]
            self.nodes[then] = (self.every_column, False, targets)
        else:
            for _ in range(repeat.most - repeat.least):
                then = self._add(
                    self.every_column, *(self._build(repeat.item, then), stop)[::order]
                )
        for _ in range(repeat.least):
            then = self._build(repeat.item, then)
        return then

    def _peek(self, node: Node) -> int:
        """The columns before which `node` matches, if one character is enough to tell."""
        match node:
            case Chars(ranges):
                return self._masks[ranges]
            case Choice(options):
                return reduce(or_, map(self._peek, options))
            case Look(item, behind=False, negated=negated):
                return self._peek(item) ^ (self.every_column if negated else 0)
        raise BeyondAutomaton

    def step(self, threads: tuple[int, ...]) -> tuple[int, list[tuple[int, int]]]:
        """Follow the threads, best first, for every column at once.

        Gives the columns before which a match ends, and the moves (columns, next node) that
        outrank that match.
        """
        accepted = 0
        moves = []
        seen: dict[int, int] = defaultdict(int)
        stack = [(node, self.every_column) for node in reversed(threads)]
        while stack:
            self.spend(1)
            node, columns = stack.pop()
            columns &= ~(seen[node] | accepted)
            seen[node] |= columns
            allowed, consumes, targets = self.nodes[node]
            if node == ACCEPT:
                accepted |= columns
            elif columns := columns & allowed:
                if consumes:
                    moves.append((columns, targets[0]))
                else:
                    stack += [(target, columns) for target in reversed(targets)]
        return accepted, moves
