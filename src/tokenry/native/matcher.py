"""Finds the matches of a compiled pattern in an array of code points. The plain version:

    while start < end:
        run the automaton from `start` until it dies, and note where it last accepted
        go on from there if it did, and else from start + 1

That is quadratic where many starts each run far and fail. So a long run notes its state at
checkpoints, and a later run stops when it meets one of those notes.
"""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

from __future__ import annotations

from typing import Any

import cython
from cython.cimports.cpython.unicode import PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from cython.cimports.libc.string import memset
from cython.cimports.tokenry.native.buffer import Buffer, room
from cython.cimports.tokenry.native.matcher import Match, Matches
from cython.cimports.tokenry.native.types import isize, u8p, u32, u32p

# An attempt to match: its place, its state's row in the table (0 if dead), and its last accept.
Run: Any = cython.struct(at=isize, row=cython.size_t, found=isize)

# A long run notes its state at every position that is a multiple of this.
CHECKPOINT = cython.declare(cython.const[isize], 64)


@cython.final
@cython.cclass
class Search:
    """One thread's scratch space for a Matcher, and the `matches` that it found last."""

    def __init__(self) -> None:
        self.matches, self.visits = Buffer(cython.sizeof(Match)), Buffer(1)


@cython.final
@cython.auto_pickle(True)
@cython.cclass
class Matcher:
    """An Automaton or a Backtracker, ready to run. It is immutable, so threads share it."""

    def __init__(self, pattern: Any) -> None:
        if not hasattr(pattern, "table"):
            self.backtracker: Any = pattern
            return
        self.classes = Buffer.holding(pattern.classes)
        self.width = pattern.width
        self.states = len(pattern.table) // pattern.width
        self.table = Buffer(4)
        table: u32p = cython.cast(u32p, self.table.fill(len(pattern.table), 0))
        # As in the Automaton, an entry's lowest bit says that a match may end here. The rest is
        # not the next state's number but the start of its row, which saves a multiplication.
        for index, entry in enumerate(pattern.table):
            table[index] = (entry >> 1) * pattern.width << 1 | entry & 1

    def find(
        self, search: Search, chars: u32p, start: isize, end: isize, blank: cython.bint
    ) -> Matches:
        """Fill `search.matches`, and return them. One may be empty, but not right after another.

        With `blank`, the text is searched as if a space followed that no match takes.
        """
        search.matches.length = search.visits.length = 0
        if self.table is None:
            self.backtrack(search, chars, start, end)
            return cython.cast(Matches, search.matches.data)
        classes: cython.p_const_uchar = cython.cast(u8p, self.classes.data)
        table: u32p = cython.cast(u32p, self.table.data)
        opening: u32p = table + self.width
        matches: Matches = cython.cast(Matches, room(search.matches, end - start + 1))
        match: Matches = matches
        last_end: isize = -1
        following: isize = classes[ord(" ")] if blank else self.width - 1
        limit: isize = end + (opening[self.width - 1] & 1)  # an empty match can start at the end
        while start < limit:
            if start < end and not opening[classes[chars[start]]]:
                start += 1
                continue
            run: Run = Run(at=start, row=self.width, found=-1)
            _advance(table, classes, chars, cython.address(run), min(end, start + CHECKPOINT))
            if run.row and run.at < end:
                far: Run = run  # a copy, so that `run` can stay in registers
                _long_run(self, search, chars, cython.address(far), end)
                run = far
            if table[run.row + following] & 1:
                run.found = end
            if run.found > start or (run.found == start and start != last_end):
                match.start, match.end, last_end = start, run.found, run.found
                match += 1
            start = max(run.found, start + 1)
        search.matches.length = match - matches
        return matches

    def backtrack(self, search: Search, chars: u32p, start: isize, end: isize) -> cython.int:
        text = PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, chars + start, end - start)
        for first, last in self.backtracker.spans(text):
            match: Match = Match(start=start + first, end=start + last)
            search.matches.append(cython.address(match), 1)
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _advance(
    table: u32p, classes: cython.p_const_uchar, chars: u32p, run: cython.pointer[Run], stop: isize
) -> cython.void:
    while run.at < stop:
        entry: u32 = table[run.row + classes[chars[run.at]]]
        run.found = run.at if entry & 1 else run.found
        run.row = entry >> 1
        if not run.row:
            break
        run.at += 1


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _long_run(
    matcher: Matcher, search: Search, chars: u32p, run: cython.pointer[Run], end: isize
) -> cython.int:
    """Go on until the run dies, reaches the end, or is known to fail."""
    while run.row and run.at < end:
        stop: isize = min(end, (run.at // CHECKPOINT + 1) * CHECKPOINT)
        _advance(
            cython.cast(u32p, matcher.table.data),
            cython.cast(u8p, matcher.classes.data),
            chars,
            run,
            stop,
        )
        if (
            run.row
            and run.at < end
            and _revisits(matcher, search, run.at, run.row // matcher.width)
        ):
            run.row = 0
    return 0


@cython.cfunc
@cython.nogil
def _revisits(matcher: Matcher, search: Search, at: isize, state: isize) -> cython.bint:
    """Whether an earlier run was here in this state. It failed, or we would have started later.

    This keeps a search linear where each start runs far and fails, as `\\s*\\n` does on spaces.
    """
    if not search.visits.length:
        search.visits_start = at
    bit: isize = (at - search.visits_start) // CHECKPOINT * matcher.states + state
    if bit < 0:
        return False
    missing: isize = bit // 8 + 1 - search.visits.length
    if missing > 0:
        memset(room(search.visits, missing), 0, missing)
        search.visits.length += missing
    visits: u8p = cython.cast(u8p, search.visits.data)
    seen: cython.bint = visits[bit // 8] >> bit % 8 & 1
    visits[bit // 8] |= 1 << bit % 8
    return seen
