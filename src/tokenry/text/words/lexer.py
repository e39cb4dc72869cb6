"""Runs a list of rules over text: at each place, the first rule that matches gives the token.

Text repeats itself, so the tokens of each snippet (here, text between white space) are cached.
A snippet is left out of the cache if an automaton read past the space after it.
"""

from typing import Any

import cython
from cython.cimports.cpython.unicode import (
    PyUnicode_DATA,
    PyUnicode_KIND,
    PyUnicode_READ,
    PyUnicode_Substring,
)
from cython.cimports.libc.string import memcmp, memset
from cython.cimports.tokenry.engine.buffer import Buffer
from cython.cimports.tokenry.engine.native import isize, mix, u32, u32p, u64
from cython.cimports.tokenry.engine.steps.matcher import Matcher
from cython.cimports.tokenry.text.words.lexer import (
    KEY_LENGTH,
    MAX_RULES,
    SLOT_TOKENS,
    Borrowed,
    Entries,
    Key,
    Scan,
    Scans,
    Slot,
    Slots,
)

from tokenry.text.words.program import Program
from tokenry.text.words.word import Word

SLOT_BITS = cython.declare(cython.const[isize], 16)
# A rule's `next` sees this many characters. A rule that reads this far in vain is not tried again
# on that stretch. Together they keep the cost linear.
HORIZON = cython.declare(cython.const[isize], 256)
# As in `tokenry.text.unspaced`.
CUT = cython.declare(cython.const[isize], 1)
JOIN = cython.declare(cython.const[isize], 2)
# As in `tokenry.text.words.word`.
TEXTS = cython.declare(cython.const[isize], 0)
SPANS = cython.declare(cython.const[isize], 1)


@cython.final
@cython.cclass
class Lexer:
    def __init__(self, program: Program) -> None:
        self.matcher = Matcher(program.automaton)
        self.space = self.matcher.classes[ord(" ")]
        self.kinds = [rule.kind for rule in program.rules]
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
        self.memory = Buffer(cython.sizeof(Slot))
        address: cython.size_t = cython.cast(
            cython.size_t, self.memory.fill((1 << SLOT_BITS) + 1, 0)
        )
        self.slots = cython.cast(Slots, address + -address % cython.sizeof(Slot))
        self.strings = [None] * (SLOT_TOKENS << SLOT_BITS)  # owns what the slots borrow

    def split(self, text: str, marks: bytes | None, form: isize) -> list[Any]:
        """The tokens of `text`. `marks` say where they must end, and where they must not."""
        scan = cython.declare(Scan)
        scan.data, scan.kind, scan.length = PyUnicode_DATA(text), PyUnicode_KIND(text), len(text)
        scan.marks = cython.NULL
        if marks is not None:
            scan.marks = marks
        memset(scan.barred, 0, len(self.kinds) * cython.sizeof(isize))
        found: list[Any] = []
        at: isize = 0
        while at < scan.length:
            if self.matcher.classes[PyUnicode_READ(scan.kind, scan.data, at)] == self.space:
                at += 1
            else:
                at = _snippet(self, cython.address(scan), text, at, found, form)
        return found


@cython.cfunc
@cython.inline
def _snippet(
    lexer: Lexer, scan: Scans, text: str, start: isize, found: list[Any], form: isize
) -> isize:
    """Output the tokens of the snippet at `start`, and give its end."""
    key = cython.declare(Key)
    memset(key.words, 0, cython.sizeof(Key))
    classes: cython.p_const_uchar = lexer.matcher.classes
    stop: isize = min(scan.length, start + KEY_LENGTH + 1)
    end: isize = start
    every: u32 = 0
    hashed: u64 = 0
    while end < stop:
        c: u32 = PyUnicode_READ(scan.kind, scan.data, end)
        if classes[c] == lexer.space:
            break
        key.chars[(end - start) & (KEY_LENGTH - 1)] = c
        every |= c
        hashed = hashed * 33 + c
        end += 1
    if end - start > KEY_LENGTH or every > 0xFFFF or _is_marked(scan, start, end):
        return _lex(lexer, scan, text, start, found, form, cython.NULL)
    slot: Slots = lexer.slots + (mix(hashed) >> 64 - SLOT_BITS)
    if slot.length != end - start or memcmp(slot.key.words, key.words, cython.sizeof(Key)):
        fresh = cython.declare(Slot)
        fresh.key, fresh.length = key, end - start
        return _learn(lexer, scan, text, start, found, form, cython.address(fresh), slot)
    index: isize
    if form == TEXTS:
        for index in range(slot.count):
            if not lexer.rules[slot.rules[index]].dropped:
                found.append(cython.cast(object, slot.strings[index]))
        return end
    kept: Slot = slot[0]  # making a tuple can let another thread in
    at: isize = start
    for index in range(kept.count):
        _output(lexer, text, at, start + kept.ends[index], kept.rules[index], found, form)
        at = start + kept.ends[index]
    return end


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_marked(scan: Scans, start: isize, end: isize) -> cython.bint:
    at: isize
    for at in range(start, start if scan.marks == cython.NULL else end + 1):
        if scan.marks[at]:
            return True
    return False


@cython.cfunc
def _learn(
    lexer: Lexer,
    scan: Scans,
    text: str,
    start: isize,
    found: list[Any],
    form: isize,
    fresh: Slots,
    slot: Slots,
) -> isize:
    """Lex a snippet into `fresh`, and keep that in `slot` if it holds wherever the snippet is."""
    fresh.count = scan.tainted = 0
    before: isize = len(found)
    end: isize = _lex(lexer, scan, text, start, found, form, fresh)
    if scan.tainted:
        return end
    reusable: cython.bint = form == TEXTS and len(found) - before == fresh.count
    slot.length = 0
    at: isize = start
    index: isize
    for index in range(fresh.count):
        stop: isize = start + fresh.ends[index]
        string = found[before + index] if reusable else PyUnicode_Substring(text, at, stop)
        lexer.strings[(slot - lexer.slots) * SLOT_TOKENS + index] = string
        fresh.strings[index] = cython.cast(Borrowed, string)
        at = stop
    slot[0] = fresh[0]
    return end


@cython.cfunc
def _lex(
    lexer: Lexer, scan: Scans, text: str, start: isize, found: list[Any], form: isize, note: Slots
) -> isize:
    """Output tokens up to the next white space between two of them, and give its place."""
    at: isize = start
    while _column(lexer, scan, at) != lexer.space:
        end: isize = _token(lexer, scan, at)
        rule: isize = scan.rule
        while scan.marks != cython.NULL and scan.marks[end] == JOIN and end < scan.length:
            end = _token(lexer, scan, end)
            rule = len(lexer.kinds) - 1
        _output(lexer, text, at, end, rule, found, form)
        if note != cython.NULL and note.count < SLOT_TOKENS:
            note.ends[note.count], note.rules[note.count] = end - start, rule
            note.count += 1
        else:
            scan.tainted = True
        at = end
    return at


@cython.cfunc
@cython.inline
def _output(
    lexer: Lexer, text: str, start: isize, end: isize, rule: isize, found: list[Any], form: isize
) -> cython.int:
    if lexer.rules[rule].dropped:
        return 0
    if form == TEXTS:
        found.append(PyUnicode_Substring(text, start, end))
    elif form == SPANS:
        found.append((start, end))
    else:
        fields = (PyUnicode_Substring(text, start, end), start, end, lexer.kinds[rule])
        found.append(tuple.__new__(Word, fields))
    return 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _column(lexer: Lexer, scan: Scans, at: isize) -> u32:
    """Outside the text there is white space."""
    if not 0 <= at < scan.length:
        return lexer.space
    return lexer.matcher.classes[PyUnicode_READ(scan.kind, scan.data, at)]


@cython.cfunc
@cython.exceptval(check=False)
def _token(lexer: Lexer, scan: Scans, at: isize) -> isize:
    """The end of the token at `at`. The last rule stands for one that no rule matches."""
    table: u32p = lexer.matcher.table
    is_cut: cython.bint = scan.marks != cython.NULL and scan.marks[at] == CUT
    previous: u32 = lexer.space if is_cut else _column(lexer, scan, at - 1)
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
    cuts: cython.bint = scan.marks != cython.NULL and not rule.uncut
    table: u32p = lexer.matcher.table
    row: u32 = rule.match
    end: isize = start
    at: isize = start
    while row:
        is_cut: cython.bint = cuts and at > start and scan.marks[at] == CUT
        column: u32 = lexer.space if is_cut else _column(lexer, scan, at)
        entry: u32 = table[row + column]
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
        column: u32 = lexer.matcher.width - 1 if at > scan.length else _column(lexer, scan, at)
        entry: u32 = lexer.matcher.table[row + column]
        row = entry >> 1
        if entry & 1 or not row:
            return entry & 1
        scan.tainted |= column == lexer.space
    return False
