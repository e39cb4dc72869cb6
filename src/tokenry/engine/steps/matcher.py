"""Finds the matches of a compiled pattern in a piece."""

from typing import Any

import cython
from cython.cimports.libc.string import memset
from cython.cimports.tokenry.engine.buffer import Buffer, room
from cython.cimports.tokenry.engine.native import isize, u8p, u32, u32p
from cython.cimports.tokenry.engine.steps.matcher import Match, Matches
from cython.cimports.tokenry.engine.work import Work

from tokenry.engine.patterns import Automaton, Backtracker

# An attempt to match: its place, its state's row in the table (0 if dead), and its last accept.
Run: Any = cython.struct(at=isize, row=cython.size_t, found=isize)

# A long run notes its state at every position that is a multiple of this.
CHECKPOINT = cython.declare(cython.const[isize], 64)


@cython.final
@cython.cclass
class Matcher:
    def __init__(self, pattern: Automaton | Backtracker) -> None:
        self.pattern: Any = pattern
        if isinstance(pattern, Backtracker):
            return
        self.classes = pattern.classes
        self.width = pattern.width
        self.states = len(pattern.table) // pattern.width
        self.memory = Buffer(4)
        self.table = cython.cast(u32p, self.memory.fill(len(pattern.table), 0))
        # An entry holds the start of the next state's row, which saves a multiplication.
        for index, entry in enumerate(pattern.table):
            self.table[index] = (entry >> 1) * pattern.width << 1 | entry & 1

    def find(self, work: Work, start: isize, end: isize) -> Matches:
        """Fill `work.matches`, which is returned. Matches may be empty, but not after another."""
        return self.find_before(work, start, end, False)

    def find_before(self, work: Work, start: isize, end: isize, blank: cython.bint) -> Matches:
        """The same, as if a `blank` followed that no match takes, and not the end of the text."""
        work.matches.length = work.visits.length = 0
        if self.table == cython.NULL:
            self.backtrack(work, start, end)
            return cython.cast(Matches, work.matches.data)
        chars: u32p = cython.cast(u32p, work.chars.data)
        classes: cython.p_const_uchar = self.classes
        table: u32p = self.table
        opening: u32p = table + self.width
        matches: Matches = cython.cast(Matches, room(work.matches, end - start + 1))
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
                _long_run(self, work, cython.address(far), end)
                run = far
            if table[run.row + following] & 1:
                run.found = end
            if run.found > start or (run.found == start and start != last_end):
                match.start, match.end, last_end = start, run.found, run.found
                match += 1
            start = max(run.found, start + 1)
        work.matches.length = match - matches
        return matches

    def backtrack(self, work: Work, start: isize, end: isize) -> cython.int:
        for first, last in self.pattern.spans(work.text(start, end)):
            match: Match = Match(start=start + first, end=start + last)
            work.matches.append(cython.address(match), 1)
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
def _long_run(matcher: Matcher, work: Work, run: cython.pointer[Run], end: isize) -> cython.int:
    """Go on until the run dies, reaches the end, or is known to fail."""
    chars: u32p = cython.cast(u32p, work.chars.data)
    while run.row and run.at < end:
        stop: isize = min(end, (run.at // CHECKPOINT + 1) * CHECKPOINT)
        _advance(matcher.table, matcher.classes, chars, run, stop)
        if run.row and run.at < end and _revisits(matcher, work, run.at, run.row // matcher.width):
            run.row = 0
    return 0


@cython.cfunc
@cython.nogil
def _revisits(matcher: Matcher, work: Work, at: isize, state: isize) -> cython.bint:
    """Whether an earlier run was here in this state. It failed, or we would have started later.

    This keeps a search linear where each start runs far and fails, as `\\s*\\n` does on spaces.
    """
    if not work.visits.length:
        work.visits_start = at
    bit: isize = (at - work.visits_start) // CHECKPOINT * matcher.states + state
    if bit < 0:
        return False
    missing: isize = bit // 8 + 1 - work.visits.length
    if missing > 0:
        memset(room(work.visits, missing), 0, missing)
        work.visits.length += missing
    visits: u8p = cython.cast(u8p, work.visits.data)
    seen: cython.bint = visits[bit // 8] >> bit % 8 & 1
    visits[bit // 8] |= 1 << bit % 8
    return seen
