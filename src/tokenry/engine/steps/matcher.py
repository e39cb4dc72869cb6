"""Finds the matches of a compiled pattern in a piece."""

import cython
from cython.cimports.libc.string import memset
from cython.cimports.tokenry.engine.buffer import Buffer, push, room
from cython.cimports.tokenry.engine.native import isize, u8p, u32, u32p
from cython.cimports.tokenry.engine.steps.matcher import Match, Matches
from cython.cimports.tokenry.engine.work import Work

from tokenry.engine.patterns import Automaton, Backtracker

# A long run notes its state at every position that is a multiple of this.
CHECKPOINT = cython.declare(cython.const[isize], 64)


@cython.final
@cython.cclass
class Matcher:
    def __init__(self, pattern: Automaton | Backtracker) -> None:
        self.pattern = pattern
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
        work.matches.length = work.visits.length = 0
        if self.table == cython.NULL:
            self.backtrack(work, start, end)
            return cython.cast(Matches, work.matches.data)
        chars: u32p = cython.cast(u32p, work.chars.data)
        opening: u32p = self.table + self.width
        last_end: isize = -1
        at: isize = start
        while at < end + (opening[self.width - 1] & 1):
            if at < end and not opening[self.classes[chars[at]]]:
                at += 1
                continue
            found: isize = _match(self, work, start, at, end)
            if found > at or (found == at and found != last_end):
                cython.cast(Matches, push(work.matches))[0] = Match(start=at, end=found)
                last_end = found
            at = max(found, at + 1)
        return cython.cast(Matches, work.matches.data)

    def backtrack(self, work: Work, start: isize, end: isize) -> cython.int:
        for first, last in self.pattern.spans(work.text(start, end)):
            match: Match = Match(start=start + first, end=start + last)
            work.matches.append(cython.address(match), 1)
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-2, check=False)
def _match(matcher: Matcher, work: Work, base: isize, at: isize, end: isize) -> isize:
    """The end of the match that starts at `at`, or -1."""
    chars: u32p = cython.cast(u32p, work.chars.data)
    found: isize = -1
    row: u32 = matcher.width
    stop: isize = min(end, at + CHECKPOINT)
    while True:
        while at < stop:
            entry: u32 = matcher.table[row + matcher.classes[chars[at]]]
            found = at if entry & 1 else found
            row = entry >> 1
            if not row:
                return found
            at += 1
        if at == end:
            return end if matcher.table[row + matcher.width - 1] & 1 else found
        if at % CHECKPOINT == 0 and _revisits(matcher, work, at - base, row // matcher.width):
            return found
        stop = min(end, (at // CHECKPOINT + 1) * CHECKPOINT)


@cython.cfunc
@cython.nogil
def _revisits(matcher: Matcher, work: Work, offset: isize, state: isize) -> cython.bint:
    """Whether an earlier run was here in this state. It failed, or we would have started later.

    This keeps a search linear where each start runs far and fails, as `\\s*\\n` does on spaces.
    """
    bit: isize = offset // CHECKPOINT * matcher.states + state
    missing: isize = bit // 8 + 1 - work.visits.length
    if missing > 0:
        memset(room(work.visits, missing), 0, missing)
        work.visits.length += missing
    visits: u8p = cython.cast(u8p, work.visits.data)
    seen: cython.bint = visits[bit // 8] >> bit % 8 & 1
    visits[bit // 8] |= 1 << bit % 8
    return seen
