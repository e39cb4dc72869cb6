"""Between which characters a pattern finds the same matches whether or not the text is cut."""

from collections.abc import Sequence
from string import ascii_letters, digits, punctuation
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
    return isinstance(pattern, Automaton) and not any(entry & 1 for entry in _rows(pattern)[1])


def find_seams(pattern: Automaton | Backtracker) -> Seams | None:
    if not has_seams(pattern):
        return None
    rows = _rows(pattern)
    opening = rows[1]

    # The classes that a state treats as it treats the end of the text: it stops, with that result.
    classes = range(pattern.width - 1)
    stops = [{b for b in classes if row[b] == row[-1] & 1} for row in rows]
    sure = _sure_states(rows)
    pairs, before, after = set(), [], []
    for a in classes:
        reached = {row[a] >> 1 for row in rows}
        pairs |= {(a, b) for b in set.intersection(*(stops[state] for state in reached))}
        in_gap = set() if opening[a] >> 1 in sure else {False}
        before.append(in_gap | {True for state in reached if rows[state][-1] & 1})
        after.append(in_gap | ({True} if opening[a] else set()))
    return Seams(pattern.classes, pairs, before, after)


def find_indents(pattern: Automaton) -> set[str]:
    """The ASCII characters `c` for which no match spans the place between two blanks before `c`.

    The matches before such a place depend on the blank after it, but not on which blank that is.
    """
    rows = _rows(pattern)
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


def find_leads(pattern: Automaton) -> set[str]:
    """The pairs of ASCII characters, such as `("`, after which a match ends if a letter follows.

    The second alone would not do, since it could also be the start of the letter's match.
    """
    rows, classes = _rows(pattern), pattern.classes
    letters = {classes[ord(letter)] for letter in ascii_letters}
    sure = _sure_states(rows)
    stops = [all(row[b] == row[-1] & 1 for b in letters) for row in rows]

    def leads(z: int, a: int) -> bool:
        steps = {rows[row[z] >> 1][a] for row in rows}
        ends_between = any(step & 1 and step >> 1 not in sure for step in steps)
        return rows[1][z] >> 1 in sure and not ends_between and all(stops[s >> 1] for s in steps)

    kinds = {classes[ord(c)] for c in " " + punctuation}
    valid = {(z, a) for z in kinds for a in kinds if leads(z, a)}
    pairs = (z + a for z in " " + punctuation for a in punctuation)
    return {pair for pair in pairs if (classes[ord(pair[0])], classes[ord(pair[1])]) in valid}


def find_digits(pattern: Automaton) -> int:
    """How many ASCII digits each match takes from a longer run of them, or 0 if that varies."""
    rows, classes = _rows(pattern), pattern.classes
    digit = classes[ord("0")]
    if any(classes[ord(c)] != digit for c in digits):
        return 0
    others = {classes[c] for c in range(0x80) if chr(c) not in digits}
    if any(rows[row[a] >> 1][digit] >> 1 for row in rows for a in others):
        return 0  # a match can run into the digits
    state = 1
    for size in range(1, 10):
        state = rows[state][digit] >> 1
        if rows[state][digit] <= 1:
            return size if rows[state][digit] and rows[state][-1] & 1 else 0
    return 0


def find_spoilers(pattern: Automaton, kind: int) -> set[int] | None:
    """The classes after which a run of one class is not matched as it is at the start of a text.

    None unless a cut inside such a run just divides a match, or a gap, in two.
    """
    rows = _rows(pattern)
    if not any(row[kind] >> 1 for row in rows):
        return set()
    inside = rows[1][kind] >> 1
    if rows[inside][kind] >> 1 != inside or inside not in _sure_states(rows):
        return None
    return {
        z
        for z in range(pattern.width - 1)
        if any(rows[row[z] >> 1][kind] >> 1 not in (0, inside) for row in rows)
    }


def _sure_states(rows: list[Sequence[int]]) -> set[int]:
    """The states from which a match ends here or later, whatever follows."""
    sure = {state for state, row in enumerate(rows) if row[-1] & 1}
    while unsure := {s for s in sure if any(not e & 1 and e >> 1 not in sure for e in rows[s])}:
        sure -= unsure
    return sure


def _rows(pattern: Automaton) -> list[Sequence[int]]:
    table, width = pattern.table, pattern.width
    return [table[start : start + width] for start in range(0, len(table), width)]
