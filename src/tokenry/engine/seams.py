"""Between which characters a pattern finds the same matches whether or not the text is cut."""

from collections.abc import Sequence
from typing import NamedTuple, TypeGuard

from tokenry.engine.patterns import Automaton, Backtracker

BLANKS = " \t"


class Seams(NamedTuple):
    classes: bytes
    pairs: set[tuple[int, int]]  # of classes, on the left and the right of a seam
    # By class: can a character before (or after) a seam lie in a match (True), in a gap (False)?
    before: list[set[bool]]
    after: list[set[bool]]


def has_seams(pattern: Automaton | Backtracker) -> TypeGuard[Automaton]:
    """Whether the pattern is an automaton whose matches are never empty, as the rest here need."""
    return isinstance(pattern, Automaton) and not any(entry & 1 for entry in rows_of(pattern)[1])


def find_seams(pattern: Automaton | Backtracker) -> Seams | None:
    if not has_seams(pattern):
        return None
    rows = rows_of(pattern)
    opening = rows[1]

    # The classes that a state treats as it treats the end of the text: it stops, with that result.
    classes = range(pattern.width - 1)
    stops = [{b for b in classes if row[b] == row[-1] & 1} for row in rows]
    sure = sure_states(rows)
    pairs, before, after = set(), [], []
    for a in classes:
        reached = {row[a] >> 1 for row in rows}
        pairs |= {(a, b) for b in set.intersection(*(stops[state] for state in reached))}
        in_gap = set() if opening[a] >> 1 in sure else {False}
        before.append(in_gap | {True for state in reached if rows[state][-1] & 1})
        after.append(in_gap | ({True} if opening[a] else set()))
    return Seams(pattern.classes, pairs, before, after)


def find_spoilers(pattern: Automaton, kind: int) -> set[int] | None:
    """The classes after which a run of one class is not matched as it is at the start of a text.

    None unless a cut inside such a run just divides a match, or a gap, in two.
    """
    rows = rows_of(pattern)
    if not any(row[kind] >> 1 for row in rows):
        return set()
    inside = rows[1][kind] >> 1
    if rows[inside][kind] >> 1 != inside or inside not in sure_states(rows):
        return None
    return {
        z
        for z in range(pattern.width - 1)
        if any(rows[row[z] >> 1][kind] >> 1 not in (0, inside) for row in rows)
    }


def sure_states(rows: list[Sequence[int]]) -> set[int]:
    """The states from which a match ends here or later, whatever follows."""
    sure = {state for state, row in enumerate(rows) if row[-1] & 1}
    while unsure := {s for s in sure if any(not e & 1 and e >> 1 not in sure for e in rows[s])}:
        sure -= unsure
    return sure


def rows_of(pattern: Automaton) -> list[Sequence[int]]:
    table, width = pattern.table, pattern.width
    return [table[start : start + width] for start in range(0, len(table), width)]
