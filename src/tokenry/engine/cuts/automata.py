r"""What a pattern's automaton proves about cutting a text before it is searched.

A search tries a match at a position, and goes on after it or, if there is none, one character
later. Text that lies in no match is a gap. A *break* is a place where the search finds the same
matches and gaps whether or not the text ends there. For ` ?\w+|\s+`, a break lies between a letter
and a space: every attempt that has just read a letter stops at a space, just as it does at the end.

An automaton's `rows[state][class]` is a `Move`. The last column is for the end of the text.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeGuard

from tokenry.patterns import Automaton, Backtracker
from tokenry.patterns.dfa import DEAD, START

AT_END = -1  # the column for the end of the text
MATCH, GAP = True, False


class Move(NamedTuple):
    """The state after a character, and whether a match may end just before that character."""

    state: int
    accepts: bool


Rows = Sequence[Sequence[Move]]
FAILS = Move(DEAD, False)


class Breaks(NamedTuple):
    """`pairs` are the classes, left and right, between which a break lies.

    By class, `before` holds MATCH if such a character can end a match at a break, and GAP if it
    can end a gap there. `after` says the same of starting one.
    """

    classes: bytes
    pairs: set[tuple[int, int]]
    before: list[set[bool]]
    after: list[set[bool]]


def rows_of(pattern: Automaton) -> Rows:
    moves = {entry: Move(entry >> 1, bool(entry & 1)) for entry in set(pattern.table)}
    table, width = list(map(moves.__getitem__, pattern.table)), pattern.width
    return [table[start : start + width] for start in range(0, len(table), width)]


def is_analysable(pattern: Automaton | Backtracker) -> TypeGuard[Automaton]:
    """Whether the pattern is an automaton whose matches are never empty, as the rest here need."""
    return isinstance(pattern, Automaton) and not any(m.accepts for m in rows_of(pattern)[START])


def stops_as_at_end(row: Sequence[Move], kind: int) -> bool:
    """Whether a state treats a class as it does the end: it stops, with the same result."""
    return row[kind] == (DEAD, row[AT_END].accepts)


def sure_states(rows: Rows) -> set[int]:
    """The states from which a match ends here or later, whatever follows."""
    sure = {state for state, row in enumerate(rows) if row[AT_END].accepts}
    while unsure := {s for s in sure if not all(m.accepts or m.state in sure for m in rows[s])}:
        sure -= unsure
    return sure


def find_breaks(pattern: Automaton | Backtracker) -> Breaks | None:
    """A break lies between `a` and `b` if every state that `a` can lead to stops at `b`."""
    if not is_analysable(pattern):
        return None
    rows = rows_of(pattern)
    classes = range(pattern.width - 1)
    stops = [{b for b in classes if stops_as_at_end(row, b)} for row in rows]
    sure = sure_states(rows)
    pairs, before, after = set(), [], []
    for a in classes:
        reached = {row[a].state for row in rows}
        pairs |= {(a, b) for b in set.intersection(*(stops[state] for state in reached))}
        in_gap = set() if rows[START][a].state in sure else {GAP}
        before.append(in_gap | {MATCH for state in reached if rows[state][AT_END].accepts})
        after.append(in_gap | (set() if rows[START][a] == FAILS else {MATCH}))
    return Breaks(pattern.classes, pairs, before, after)


def find_blockers(pattern: Automaton, kind: int) -> set[int] | None:
    """The classes after which a run of one class is not matched as it is at the start of a text.

    The result is None unless a cut inside such a run just divides one match, or one gap, in two.
    That holds if the run's first character leads to a state that loops on it and is sure to match.
    """
    rows = rows_of(pattern)
    if all(row[kind].state == DEAD for row in rows):
        return set()
    inside = rows[START][kind].state
    if rows[inside][kind].state != inside or inside not in sure_states(rows):
        return None
    return {
        before
        for before in range(pattern.width - 1)
        if any(rows[row[before].state][kind].state not in (DEAD, inside) for row in rows)
    }
