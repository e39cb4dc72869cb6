"""Safe cuts in ASCII that depend on more than the two characters beside them.

Without them, code would need a snippet for each word in each setting, and numbers one each. With
o200k's pattern there are three kinds, marked here with `|`:

    indents   `   | return`   before the last blank of an indentation
    leads     `("|name`       between punctuation and a letter, which `(name` does not allow
    groups    `123|456|7`     after each group of digits, counted from the start of the run

An indent is the one cut at which the left side cannot be encoded quite alone: a pattern matches
blanks differently at the end of a text. So the splitter is told that a blank follows that snippet.
"""

from collections.abc import Collection
from string import ascii_letters, digits, punctuation
from typing import NamedTuple

from tokenry.engine.cuts.automata import (
    AT_END,
    FAILS,
    rows_of,
    stops_as_at_end,
    sure_states,
)
from tokenry.patterns import Automaton
from tokenry.patterns.dfa import DEAD, START

BLANKS = " \t"
LARGEST_GROUP = 4  # of digits; longer ones are too many to repeat
# What NFC can make of an ASCII letter and the marks after it. A rule for letters must hold of
# these.
ACCENTED = {*map(chr, range(0xC0, 0x250)), *map(chr, range(0x1E00, 0x1F00))} - {*"×÷"}
_LETTERS = [*map(ord, [*ascii_letters, *ACCENTED])]


class AsciiCuts(NamedTuple):
    """The cuts of each kind. The default is none."""

    indents: frozenset[str] = frozenset()  # the characters that may follow the indentation
    leads: frozenset[str] = frozenset()  # the pairs of characters that may come before the letter
    group: int = 0  # the digits in a group
    ungrouped: frozenset[str] = frozenset()  # the characters after which digits get no cuts
    accents_matter: bool = False  # a later step treats one of ACCENTED unlike its plain letter

    def without(self, characters: Collection[str]) -> "AsciiCuts":
        """What is left before a step that changes these characters, or splits the text at them."""
        touched = {c for c in characters if c.isascii()}
        return AsciiCuts(
            self.indents - touched if touched.isdisjoint(BLANKS) else frozenset(),
            frozenset(
                filter(touched.isdisjoint, self.leads if touched.isdisjoint(ascii_letters) else ())
            ),
            self.group if touched.isdisjoint(digits) else 0,
            self.ungrouped | touched,
            self.accents_matter or not ACCENTED.isdisjoint(characters),
        )

    def before_composing(self) -> "AsciiCuts":
        """What is left before NFC, which joins a letter to its accent, and `=` to a slash."""
        cuts = self.without(ascii_letters) if self.accents_matter else self
        return cuts._replace(indents=cuts.indents - {*"<=>"})

    def before_split(self, pattern: Automaton, isolates: bool) -> "AsciiCuts":
        """Those that a split leaves alone and, if it `isolates` each match as a piece, its own."""
        cuts = self.without(matchable(pattern))
        if not isolates:
            return cuts
        rows = rows_of(pattern)
        if {rows[START][pattern.classes[ord(b)]].state for b in BLANKS} <= sure_states(rows):
            # Blanks now end up in pieces of this split's making, so only its own indents hold.
            cuts = cuts._replace(indents=_indents(pattern))
        if group := _group_size(pattern):
            cuts = cuts._replace(group=group, ungrouped=frozenset())
        return cuts._replace(leads=cuts.leads | _leads(pattern))


def matchable(pattern: Automaton) -> set[str]:
    """The ASCII characters that can lie in a match. If one letter can, all count."""
    used = {kind for row in rows_of(pattern) for kind, m in enumerate(row) if m.state != DEAD}
    found = {chr(c) for c in range(0x80) if pattern.classes[c] in used}
    return found if used.isdisjoint(_letter_classes(pattern)) else found | {*ascii_letters}


def _letter_classes(pattern: Automaton) -> set[int]:
    return set(map(pattern.classes.__getitem__, _LETTERS))


def _indents(pattern: Automaton) -> frozenset[str]:
    """The ASCII characters `c` for which no match spans the place between two blanks before `c`.

    That is so if every attempt that has read two blanks fails at `c`. The matches before the place
    may depend on the blank after it, but must not depend on which blank that is.
    """
    rows = rows_of(pattern)
    blanks = {pattern.classes[ord(blank)] for blank in BLANKS}
    after_one = {row[a].state for row in rows for a in blanks}
    if any(len({rows[state][b].accepts for b in blanks}) > 1 for state in after_one):
        return frozenset()
    after_two = {rows[state][b].state for state in after_one for b in blanks}
    stops = {k for k in range(pattern.width) if all(rows[s][k] == FAILS for s in after_two)}
    found = frozenset(chr(c) for c in range(0x21, 0x7F) if pattern.classes[c] in stops)
    return found if _letter_classes(pattern) <= stops else found - {*ascii_letters}


def _leads(pattern: Automaton) -> frozenset[str]:
    """The pairs of ASCII characters, such as `("`, after which a match ends if a letter follows.

    The second alone would not do, since it could also start the letter's match. That cannot
    happen if the first surely lies in a match, and no match can end between the two.
    """
    rows, classes = rows_of(pattern), pattern.classes
    letters = _letter_classes(pattern)
    sure = sure_states(rows)
    stops_at_letters = [all(stops_as_at_end(row, b) for b in letters) for row in rows]

    def is_lead(first: int, second: int) -> bool:
        moves = {rows[row[first].state][second] for row in rows}
        return (
            rows[START][first].state in sure
            and not any(move.accepts and move.state not in sure for move in moves)
            and all(stops_at_letters[move.state] for move in moves)
        )

    kinds = {classes[ord(c)] for c in " " + punctuation}
    valid = {(first, second) for first in kinds for second in kinds if is_lead(first, second)}
    seconds = {a: [c for c in punctuation if (a, classes[ord(c)]) in valid] for a in kinds}
    return frozenset([a + b for a in " " + punctuation for b in seconds[classes[ord(a)]]])


def _group_size(pattern: Automaton) -> int:
    """How many ASCII digits each match takes from a longer run of them, or 0 if that varies."""
    rows, classes = rows_of(pattern), pattern.classes
    digit = classes[ord("0")]
    if any(classes[ord(c)] != digit for c in digits):
        return 0
    others = {classes[c] for c in range(0x80) if chr(c) not in digits}
    if any(rows[row[a].state][digit].state != DEAD for row in rows for a in others):
        return 0  # a match can run into the digits
    state = START
    for size in range(1, LARGEST_GROUP + 1):
        state = rows[state][digit].state
        if rows[state][digit].state == DEAD:
            return size if rows[state][digit].accepts and rows[state][AT_END].accepts else 0
    return 0
