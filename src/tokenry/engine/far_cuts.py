"""Cuts in ASCII that depend on more than the two characters beside them.

They spare code a snippet for each word in each setting, and numbers one for each number.
"""

from collections.abc import Collection
from string import ascii_letters, digits, punctuation
from typing import NamedTuple

from tokenry.engine.patterns import Automaton
from tokenry.engine.seams import BLANKS, rows_of, sure_states

# A letter stands for these too, since it may be composed with a mark after it.
ACCENTED = {*map(chr, range(0xC0, 0x250)), *map(chr, range(0x1E00, 0x1F00))} - {*"×÷"}


class FarCuts(NamedTuple):
    """One kind lies before the last blank of an indentation, if one of the `indents` follows; the
    splitter must then peek at that blank. Another lies between a pair of `leads` and a letter. The
    third divides a run of digits from its start into groups, unless it follows one of `ungrouped`.
    """

    indents: frozenset[str] = frozenset()
    leads: frozenset[str] = frozenset()
    group: int = 0
    ungrouped: frozenset[str] = frozenset()
    minds_accents: bool = False  # a later step treats one of the ACCENTED unlike its letter

    def without(self, characters: Collection[str]) -> "FarCuts":
        """For a step that changes these characters, or splits the text at them."""
        touched = {c for c in characters if c.isascii()}
        indents = self.indents - (touched if touched.isdisjoint(BLANKS) else self.indents)
        leads = self.leads if touched.isdisjoint(ascii_letters) else frozenset()
        return FarCuts(
            indents,
            frozenset(filter(touched.isdisjoint, leads)),
            self.group * touched.isdisjoint(digits),
            self.ungrouped | touched,
            self.minds_accents or not ACCENTED.isdisjoint(characters),
        )

    def before_composing(self) -> "FarCuts":
        cuts = self.without(ascii_letters) if self.minds_accents else self
        return cuts._replace(indents=cuts.indents - {*"<=>"})  # which a slash can negate


def before_split(pattern: Automaton, isolates: bool, later: FarCuts) -> FarCuts:
    """Those of `later` that the pattern leaves alone and, if it `isolates` its matches, its own."""
    rows, classes = rows_of(pattern), pattern.classes
    cuts = later.without(matched(pattern))
    if isolates and all(rows[1][classes[ord(b)]] >> 1 in sure_states(rows) for b in BLANKS):
        cuts = cuts._replace(indents=_indents(pattern))
    if isolates and (group := _group(pattern)):
        cuts = cuts._replace(group=group, ungrouped=frozenset())
    return cuts._replace(leads=cuts.leads | _leads(pattern)) if isolates else cuts


def matched(pattern: Automaton) -> set[str]:
    """The ASCII characters that can lie in a match."""
    used = {kind for row in rows_of(pattern) for kind, entry in enumerate(row) if entry >> 1}
    found = {chr(c) for c in range(0x80) if pattern.classes[c] in used}
    return found if used.isdisjoint(_letters(pattern)) else found | {*ascii_letters}


def _letters(pattern: Automaton) -> set[int]:
    return {pattern.classes[ord(c)] for c in [*ascii_letters, *ACCENTED]}


def _indents(pattern: Automaton) -> frozenset[str]:
    """The ASCII characters `c` for which no match spans the place between two blanks before `c`.

    The matches before such a place depend on the blank after it, but not on which blank that is.
    """
    rows = rows_of(pattern)
    blanks = {pattern.classes[ord(blank)] for blank in BLANKS}
    reached = {row[a] >> 1 for row in rows for a in blanks}
    if any(len({rows[state][b] & 1 for b in blanks}) > 1 for state in reached):
        return frozenset()
    beyond = {rows[state][b] >> 1 for state in reached for b in blanks}
    stops = {kind for kind in range(pattern.width) if not any(rows[s][kind] for s in beyond)}
    found = frozenset(chr(c) for c in range(0x21, 0x7F) if pattern.classes[c] in stops)
    return found if _letters(pattern) <= stops else found - {*ascii_letters}


def _leads(pattern: Automaton) -> frozenset[str]:
    """The pairs of ASCII characters, such as `("`, after which a match ends if a letter follows.

    The second alone would not do, since it could also be the start of the letter's match.
    """
    rows, classes = rows_of(pattern), pattern.classes
    letters = _letters(pattern)
    sure = sure_states(rows)
    stops = [all(row[b] == row[-1] & 1 for b in letters) for row in rows]

    def leads(z: int, a: int) -> bool:
        steps = {rows[row[z] >> 1][a] for row in rows}
        ends_between = any(step & 1 and step >> 1 not in sure for step in steps)
        return rows[1][z] >> 1 in sure and not ends_between and all(stops[s >> 1] for s in steps)

    kinds = {classes[ord(c)] for c in " " + punctuation}
    valid = {(z, a) for z in kinds for a in kinds if leads(z, a)}
    pairs = (z + a for z in " " + punctuation for a in punctuation)
    return frozenset(p for p in pairs if (classes[ord(p[0])], classes[ord(p[1])]) in valid)


def _group(pattern: Automaton) -> int:
    """How many ASCII digits each match takes from a longer run of them, or 0 if that varies."""
    rows, classes = rows_of(pattern), pattern.classes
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
