"""Turns a tree into the least deterministic automaton that matches as a backtracker would."""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable

import msgspec

from tokenry.engine.patterns.nfa import BeyondAutomaton, Nfa
from tokenry.engine.patterns.tree import Node

MAX_STATES = 4096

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
    *columns, end = zip(*_minimize(_determinize(nfa), nfa), strict=True)
    merged = bytes(_number(columns))
    kept = [*dict.fromkeys(columns), end]
    table = array("I", [entry for row in zip(*kept, strict=True) for entry in row])
    return Automaton(nfa.classes.translate(merged.ljust(256)), len(kept), table)


def _number(values: Iterable[Hashable]) -> list[int]:
    """Number the distinct values in order of appearance."""
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(value, len(numbers)) for value in values]


def _determinize(nfa: Nfa) -> _Rows:
    """The subset construction, where a state is a list of threads in order of priority."""
    states: list[tuple[int, ...]] = [(), (nfa.start,)]
    numbers = {threads: number for number, threads in enumerate(states)}
    rows = []
    for threads in states:
        accepted, moves = nfa.step(threads)
        nfa.spend(nfa.width * (1 + len(moves) // 16))
        row = []
        for column in range(nfa.width):
            following = tuple({node: None for columns, node in moves if columns >> column & 1})
            if following not in numbers:
                numbers[following] = len(states)
                states.append(following)
            row.append(numbers[following] << 1 | accepted >> column & 1)
        rows.append(row)
        if len(states) > MAX_STATES:
            raise BeyondAutomaton
    return rows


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
