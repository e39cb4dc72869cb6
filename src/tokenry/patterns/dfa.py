"""Turns a tree into the least deterministic automaton that matches as a backtracker would."""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import cache, reduce
from operator import or_

import msgspec

from tokenry.patterns.nfa import MAX_WORK, BeyondAutomaton, Nfa
from tokenry.patterns.tree import Choice, Node

MAX_STATES = 4096
SHARED_ROOM = 10  # automata that share a table get this many times the limits of one

DEAD, START = 0, 1

_Rows = list[list[int]]


class Automaton(msgspec.Struct, frozen=True):
    """Matches at one position: the last accept seen before the dead state ends the match.

    `table[state * width + classes[code_point]]` is `next_state << 1 | accepts`, where `accepts`
    says that a match ends before this character. The last column is the end of the text. State 1
    is the start, and state 0 is entered as soon as no match can include the character.
    """

    classes: bytes
    width: int
    table: "array[int]"

    def __repr__(self) -> str:
        return f"<Automaton of {len(self.table) // self.width} states, {self.width} columns>"


def build_automaton(tree: Node) -> Automaton:
    """Raises `BeyondAutomaton` for a pattern that has none, or none within the limits."""
    nfa = Nfa(tree)
    rows = _determinize(nfa, [nfa.start], MAX_STATES)
    *columns, end = zip(*_minimize(rows, nfa), strict=True)
    merged = bytes(_number(columns))
    kept = [*dict.fromkeys(columns), end]
    table = array("I", [entry for row in zip(*kept, strict=True) for entry in row])
    return Automaton(nfa.classes.translate(merged.ljust(256)), len(kept), table)


def build_automata(trees: list[Node]) -> Automaton:
    """Several automata in one table, not minimized. That of `trees[i]` starts at `START + i`."""
    nfa = Nfa(Choice(tuple(trees)), SHARED_ROOM * MAX_WORK)
    *_, starts = nfa.nodes[nfa.start]
    table = array("I")
    for row in _determinize(nfa, starts, SHARED_ROOM * MAX_STATES):
        table.fromlist(row)
    return Automaton(nfa.classes, nfa.width, table)


def _number(values: Iterable[Hashable]) -> list[int]:
    """Number the distinct values in order of appearance."""
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(value, len(numbers)) for value in values]


def _determinize(nfa: Nfa, starts: Iterable[int], max_states: int) -> _Rows:
    """The subset construction, where a state is a list of threads in order of priority."""
    states: list[tuple[int, ...]] = [(), *((start,) for start in starts)]
    numbers = {threads: number for number, threads in enumerate(states)}
    members = cache(lambda mask: [column for column in range(nfa.width) if mask >> column & 1])
    rows = []
    for threads in states:
        accepted, moves = nfa.step(threads)
        nfa.spend(nfa.width * (1 + len(moves) // 16))
        row = [DEAD] * nfa.width
        for group in _alike({accepted, *(columns for columns, _ in moves)}):
            following = tuple({node: None for columns, node in moves if columns & group})
            if following not in numbers:
                numbers[following] = len(states)
                states.append(following)
            entry = numbers[following] << 1 | bool(accepted & group)
            for column in members(group):
                row[column] = entry
        rows.append(row)
        if len(states) > max_states:
            raise BeyondAutomaton
    return rows


def _alike(masks: set[int]) -> list[int]:
    """Group the columns of these masks by which of them they are in, lowest column first."""
    groups = [reduce(or_, masks)]
    for mask in masks:
        groups = [part for group in groups for part in (group & mask, group & ~mask) if part]
    return sorted(groups, key=lambda group: group & -group)


def _distances(rows: _Rows) -> list[int | None]:
    """How many characters each state is from an accept."""
    sources = defaultdict(list)
    for state, row in enumerate(rows):
        for entry in set(row):
            sources[entry >> 1].append(state)
    queue = [state for state, row in enumerate(rows) if any(entry & 1 for entry in row)]
    distances = dict.fromkeys(queue, 0)
    for state in queue:
        for source in sources[state]:
            if source not in distances:
                distances[source] = distances[state] + 1
                queue.append(source)
    return [distances.get(state) for state in range(len(rows))]


def _minimize(rows: _Rows, nfa: Nfa) -> _Rows:
    """Moore's refinement. Starting from distances settles a long chain of states in one round."""
    blocks = _number(_distances(rows))
    if blocks[START] == DEAD:
        return [rows[DEAD], rows[DEAD]]
    while True:
        nfa.spend(len(rows) * (1 + nfa.width // 8))
        renamed = [[blocks[entry >> 1] << 1 | entry & 1 for entry in row] for row in rows]
        refined = _number(map(tuple, renamed))
        refined = _number(zip(blocks, refined, strict=True))
        if refined == blocks:
            return list(dict(zip(blocks, renamed, strict=True)).values())
        blocks = refined
