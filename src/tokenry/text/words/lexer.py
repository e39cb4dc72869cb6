"""Runs a list of rules over text. The plain version, for the token at `at`, is:

    for rule in rules:
        if rule.previous matches text[at - 1]:
            if rule.match matches text[at:end], and rule.next matches text[end:]:
                return end
    return at + 1

Each pattern is an automaton, and all share one table. The entry at `row + column` holds the next
row, shifted up by one bit, and in the low bit whether a match ends before this character. Row 0
means that no match can go on. To do less for each token:

- Only the rules that can start with its first character are tried.
- Many rules read the same characters, so their columns are looked up once, into a window.
- A rule that reads over LOOKAHEAD characters past its match is not tried again on that stretch, and
  `next` reads at most LOOKAHEAD. Together these keep the time linear.

There must be fewer rules than NO_RULE. `marks`, if given, must be one longer than the text.
"""

from sys import intern
from typing import TYPE_CHECKING, Any

import cython
from cython.cimports.cpython.unicode import PyUnicode_READ
from cython.cimports.libc.string import memset
from cython.cimports.tokenry.native.types import isize, u32, u32p
from cython.cimports.tokenry.text.boundaries.characters import Mark
from cython.cimports.tokenry.text.words.lexer import NO_RULE, WINDOW, LexerStates, RuleStartp

if TYPE_CHECKING:
    from tokenry.text.words.program import Program

LOOKAHEAD = cython.declare(cython.const[isize], 256)  # characters


@cython.final
@cython.cclass
class Lexer:
    """A program's rules, in the form that compiled code runs."""

    if TYPE_CHECKING:  # arrays, which only the .pxd declares
        rules: Any
        candidates: Any

    def __init__(self, program: Program, kind_of_word: object = "word") -> None:
        """`kind_of_word` replaces the kind "word". It may be a function of the token's text."""
        self.matcher, rules = program
        assert len(rules) <= NO_RULE
        self.space = cython.cast(cython.p_uchar, self.matcher.classes.data)[ord(" ")]
        # Where there is no GIL, an interned string has no reference count for threads to share.
        self.kinds = [kind_of_word if kind == "word" else intern(kind) for kind, *_ in rules]
        width: isize = self.matcher.width
        index: isize
        for index, (_, previous, match, next, uncut, dropped) in enumerate(rules):
            entry: RuleStartp = self.rules + index
            entry.previous, entry.match, entry.next = previous * width, match * width, next * width
            entry.uncut, entry.dropped = uncut, dropped
        memset(self.candidates, NO_RULE, cython.sizeof(self.candidates))
        table: u32p = cython.cast(cython.p_uint, self.matcher.table.data)
        column: isize
        for column in range(width - 1):
            candidate: cython.p_uchar = self.candidates[column]
            for index in range(len(rules)):
                if table[cython.cast(RuleStartp, self.rules)[index].match + column]:
                    candidate[0] = index
                    candidate += 1

    def token(self, state: LexerStates, start: isize) -> isize:
        """The end of the token at `start`, or `start` if white space is there. Sets `state.rule`.

        Tokens that meet at a JOIN become one, which gets the last rule's kind.
        """
        if _column(self, state, start) == self.space:
            return start
        end: isize = _token(self, state, start)
        while state.marks != cython.NULL and state.marks[end] == Mark.JOIN and end < state.length:
            end = _token(self, state, end)
            state.rule = len(self.kinds) - 1
        return end


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _column(lexer: Lexer, state: LexerStates, at: isize) -> u32:
    """The column of a character. Everything outside the text counts as white space."""
    if not 0 <= at < state.length:
        return lexer.space
    return cython.cast(cython.p_uchar, lexer.matcher.classes.data)[
        PyUnicode_READ(state.kind, state.data, at)
    ]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_cut(state: LexerStates, at: isize) -> cython.bint:
    """Whether a token must end here. Rules see a space beyond such a place."""
    return state.marks != cython.NULL and state.marks[at] == Mark.CUT


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _move_window(lexer: Lexer, state: LexerStates, start: isize) -> cython.void:
    """Fill the window from `start` up to the next white space or CUT, as far as it has room."""
    at: isize = start
    while at < start + WINDOW and (at == start or not _is_cut(state, at)):
        column: u32 = _column(lexer, state, at)
        if column == lexer.space:
            break
        state.window[at - start] = column
        at += 1
    state.window_start, state.window_end = start, at


@cython.cfunc
@cython.exceptval(check=False)
def _token(lexer: Lexer, state: LexerStates, at: isize) -> isize:
    """The end of the token at `at`. If no rule matches, it is one character of the last rule."""
    table: u32p = cython.cast(cython.p_uint, lexer.matcher.table.data)
    previous: u32 = lexer.space if _is_cut(state, at) else _column(lexer, state, at - 1)
    if not state.window_start <= at < state.window_end:
        _move_window(lexer, state, at)
    candidate: cython.p_uchar = lexer.candidates[_column(lexer, state, at)]
    while candidate[0] != NO_RULE:
        state.rule = candidate[0]
        candidate += 1
        rule: RuleStartp = lexer.rules + state.rule
        if rule.previous and not table[rule.previous + previous]:
            continue
        if at < state.retry_at[state.rule]:
            state.uncacheable = True
            continue
        end: isize = _match(lexer, state, rule, at)
        if state.reach > end + LOOKAHEAD:
            state.retry_at[state.rule] = state.reach
        if end > at:
            return end
    state.rule = len(lexer.kinds) - 1
    return at + 1


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _match(lexer: Lexer, state: LexerStates, rule: RuleStartp, start: isize) -> isize:
    """The end of a rule's match, or `start` if it has none.

    Without a `next`, that is the last match that the automaton finds. With one, it is the first
    match that `next` follows.
    """
    table: u32p = cython.cast(cython.p_uint, lexer.matcher.table.data)
    row: u32 = rule.match
    end: isize = start
    at: isize = start
    # The first loop is the quick one: inside the window there is no white space and no CUT. It
    # leaves a possible match of `next` to the second. `columns` is indexed by place in the text.
    columns: cython.p_uchar = cython.address(state.window[0]) - state.window_start
    while row and at < state.window_end:
        entry: u32 = table[row + columns[at]]
        if not rule.next:
            end = at if entry & 1 else end
        elif entry & 1 and table[rule.next + columns[at]]:
            break
        row = entry >> 1
        at += 1
    while row:
        is_cut: cython.bint = _is_cut(state, at) and at > start and not rule.uncut
        column: u32 = lexer.space if is_cut else _column(lexer, state, at)
        entry = table[row + column]
        if not rule.next:
            end = at if entry & 1 else end
        elif entry & 1 and at > start and _follows(lexer, state, rule.next, at):
            end = at
            break
        row = entry >> 1
        # The rule reads on past white space, so its result depends on the text after the snippet.
        if column == lexer.space and row:
            state.uncacheable = True
            if is_cut or at == state.length or not _is_blank(state, at):
                break
        at += 1
    state.reach = at
    return end


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_blank(state: LexerStates, at: isize) -> cython.bint:
    """Whether a token may hold this white space, as `10 000` does. None holds a line end."""
    c: u32 = PyUnicode_READ(state.kind, state.data, at)
    return c in (0x20, 0xA0, 0x2007, 0x2009, 0x202F)


@cython.cfunc
@cython.exceptval(check=False)
def _follows(lexer: Lexer, state: LexerStates, row: u32, start: isize) -> cython.bint:
    """Whether the automaton at `row` matches here. After the text it sees a space, then the end."""
    at: isize
    for at in range(start, start + LOOKAHEAD):
        column: u32 = lexer.matcher.width - 1
        if at <= state.length:
            column = lexer.space if _is_cut(state, at) else _column(lexer, state, at)
        entry: u32 = cython.cast(cython.p_uint, lexer.matcher.table.data)[row + column]
        row = entry >> 1
        if entry & 1:
            return True
        if not row:
            break
        state.uncacheable |= column == lexer.space
    return False
