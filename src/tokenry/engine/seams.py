"""Between which characters a pattern finds the same matches whether or not the text is cut."""

from typing import NamedTuple

from tokenry.engine.patterns import Automaton, Backtracker

BLANKS = " \t"


class Seams(NamedTuple):
    classes: bytes
    pairs: set[tuple[int, int]]  # of classes, on the left and the right of a seam
    # By class: can a character before (or after) a seam lie in a match (True), in a gap (False)?
    before: list[set[bool]]
    after: list[set[bool]]


def find_seams(pattern: Automaton | Backtracker) -> Seams | None:
    """None if the pattern is not an automaton, or can match nothing at all."""
    if isinstance(pattern, Backtracker):
        return None
    table, width = pattern.table, pattern.width
    rows = [table[start : start + width] for start in range(0, len(table), width)]
    opening = rows[1]
    if any(entry & 1 for entry in opening):
        return None

    # The classes that a state treats as it treats the end of the text: it stops, with that result.
    classes = range(width - 1)
    stops = [{b for b in classes if row[b] == row[-1] & 1} for row in rows]
    pairs, before, after = set(), [], []
    for a in classes:
        reached = {row[a] >> 1 for row in rows}
        pairs |= {(a, b) for b in set.intersection(*(stops[state] for state in reached))}
        always_matches = all(entry & 1 for entry in rows[opening[a] >> 1])
        in_gap = set() if always_matches else {False}
        before.append(in_gap | {True for state in reached if rows[state][-1] & 1})
        after.append(in_gap | ({True} if opening[a] else set()))
    return Seams(pattern.classes, pairs, before, after)


def find_indents(pattern: Automaton) -> set[str]:
    """The ASCII characters `c` for which no match spans the place between two blanks before `c`.

    The matches before such a place depend on the blank after it, but not on which blank that is.
    """
    table, width = pattern.table, pattern.width
    rows = [table[start : start + width] for start in range(0, len(table), width)]
    blanks = {pattern.classes[ord(blank)] for blank in BLANKS}
    reached = {row[a] >> 1 for row in rows for a in blanks}
    if any(len({rows[state][b] & 1 for b in blanks}) > 1 for state in reached):
        return set()
    beyond = {rows[state][b] >> 1 for state in reached for b in blanks}
    return {
        chr(c)
        for c in range(0x21, 0x7F)
        if not any(rows[state][pattern.classes[c]] for state in beyond)
    }
