"""Runs a list of rules over text: at each place, the first rule that matches gives the token."""

from typing import TYPE_CHECKING, Any

import cython
from cython.cimports.cpython.unicode import PyUnicode_READ
from cython.cimports.libc.string import memset
from cython.cimports.tokenry.native.types import isize, u32, u32p
from cython.cimports.tokenry.patterns.matcher import Matcher
from cython.cimports.tokenry.text.boundaries.characters import Mark
from cython.cimports.tokenry.text.words.lexer import MAX_RULES, WINDOW, Entries, Scans

from tokenry.text.words.program import Program

# A rule's `next` sees this many characters. A rule that reads this far in vain is not tried again
# on that stretch. Together they keep the cost linear.
HORIZON = cython.declare(cython.const[isize], 256)


@cython.final
@cython.cclass
class Lexer:
    if TYPE_CHECKING:  # arrays, which only the .pxd declares
        rules: Any
        candidates: Any

    def __init__(self, program: Program, kind_of_word: object = "word") -> None:
        """`kind_of_word` may be a function, which names what the rules call a word."""
        self.matcher = Matcher(program.automaton)
        self.space = self.matcher.classes[ord(" ")]
        self.kinds = [kind_of_word if rule.kind == "word" else rule.kind for rule in program.rules]
        width = self.matcher.width
        for index, rule in enumerate(program.rules):
            entry: Entries = self.rules + cython.cast(isize, index)
            entry.previous, entry.match = rule.previous * width, rule.match * width
            entry.next, entry.uncut, entry.dropped = rule.next * width, rule.uncut, rule.dropped
        # For each first character, the rules that can start with it.
        memset(self.candidates, MAX_RULES, cython.sizeof(self.candidates))
        table = program.automaton.table
        for column in range(width - 1):
            able = [n for n, rule in enumerate(program.rules) if table[rule.match * width + column]]
            for place, index in enumerate(able):
                self.candidates[column][place] = index

    def token(self, scan: Scans, start: isize) -> isize:
        """The end of the token at `start`, whose rule goes in `scan`; `start` at white space."""
        if _column(self, scan, start) == self.space:
            return start
        end: isize = _token(self, scan, start)
        while scan.marks != cython.NULL and scan.marks[end] == Mark.JOIN and end < scan.length:
            end = _token(self, scan, end)
            scan.rule = len(self.kinds) - 1
        return end


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _column(lexer: Lexer, scan: Scans, at: isize) -> u32:
    """Outside the text there is white space."""
    if not 0 <= at < scan.length:
        return lexer.space
    return lexer.matcher.classes[PyUnicode_READ(scan.kind, scan.data, at)]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_cut(scan: Scans, at: isize) -> cython.bint:
    """Whether a token must end here. Rules see a space beyond such a place."""
    return scan.marks != cython.NULL and scan.marks[at] == Mark.CUT


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _move_window(lexer: Lexer, scan: Scans, start: isize) -> cython.void:
    at: isize = start
    while at < start + WINDOW and (at == start or not _is_cut(scan, at)):
        column: u32 = _column(lexer, scan, at)
        if column == lexer.space:
            break
        scan.window[at - start] = column
        at += 1
    scan.window_start, scan.window_end = start, at


@cython.cfunc
@cython.exceptval(check=False)
def _token(lexer: Lexer, scan: Scans, at: isize) -> isize:
    """The end of the token at `at`. The last rule stands for one that no rule matches."""
    table: u32p = lexer.matcher.table
    previous: u32 = lexer.space if _is_cut(scan, at) else _column(lexer, scan, at - 1)
    if not scan.window_start <= at < scan.window_end:
        _move_window(lexer, scan, at)
    candidate: cython.p_uchar = lexer.candidates[_column(lexer, scan, at)]
    while candidate[0] != MAX_RULES:
        scan.rule = candidate[0]
        candidate += 1
        rule: Entries = lexer.rules + scan.rule
        if rule.previous and not table[rule.previous + previous]:
            continue
        if at < scan.barred[scan.rule]:
            scan.tainted = True
            continue
        end: isize = _match(lexer, scan, rule, at)
        if scan.reach > end + HORIZON:
            scan.barred[scan.rule] = scan.reach
        if end > at:
            return end
    scan.rule = len(lexer.kinds) - 1
    return at + 1


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _match(lexer: Lexer, scan: Scans, rule: Entries, start: isize) -> isize:
    """The end of the rule's match, or else `start`. With a `next`, the shortest that it follows."""
    table: u32p = lexer.matcher.table
    row: u32 = rule.match
    end: isize = start
    at: isize = start
    # Most steps lie in the window, and need none of the care that follows.
    columns: cython.p_uchar = cython.address(scan.window[0]) - scan.window_start
    while row and at < scan.window_end:
        entry: u32 = table[row + columns[at]]
        if not rule.next:
            end = at if entry & 1 else end
        elif entry & 1 and table[rule.next + columns[at]]:
            break
        row = entry >> 1
        at += 1
    while row:
        is_cut: cython.bint = _is_cut(scan, at) and at > start and not rule.uncut
        column: u32 = lexer.space if is_cut else _column(lexer, scan, at)
        entry = table[row + column]
        if not rule.next:
            end = at if entry & 1 else end
        elif entry & 1 and at > start and _follows(lexer, scan, rule.next, at):
            end = at
            break
        row = entry >> 1
        if column == lexer.space and row:
            scan.tainted = True
            if is_cut or at == scan.length or not _is_blank(scan, at):
                break
        at += 1
    scan.reach = at
    return end


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_blank(scan: Scans, at: isize) -> cython.bint:
    """Whether a token may hold this white space: never a tab or the end of a line."""
    c: u32 = PyUnicode_READ(scan.kind, scan.data, at)
    return c in (0x20, 0xA0, 0x2007, 0x2009, 0x202F)


@cython.cfunc
@cython.exceptval(check=False)
def _follows(lexer: Lexer, scan: Scans, row: u32, start: isize) -> cython.bint:
    """Whether an automaton matches here. It sees one space after the text, and then the end."""
    at: isize
    for at in range(start, start + HORIZON):
        column: u32 = lexer.matcher.width - 1
        if at <= scan.length:
            column = lexer.space if _is_cut(scan, at) else _column(lexer, scan, at)
        entry: u32 = lexer.matcher.table[row + column]
        row = entry >> 1
        if entry & 1:
            return True
        if not row:
            break
        scan.tainted |= column == lexer.space
    return False
