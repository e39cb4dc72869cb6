"""Safe cuts as the tables that the scanner reads.

Characters with the same left mask share a row of `kinds`, and those with the same right mask share
a column. So the place between `a` and `b` is `kinds[characters[a].row, characters[b].column]`: a
CUT or not. For ASCII, `pairs` gives that in one look-up, with more bits for the cuts that need
context.

CJK cuts add a row for each left class of the letters, and a column for each right class. They also
need one bit of memory, for a run that follows a blocker. So blockers have a second copy of the
ordinary rows, in which a letter gives BLOCKED. The scanner then stays in `blocked_row`, which is
like a letter's row but gives BLOCKED again for every letter, until the run ends.
"""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

from collections.abc import Iterable
from itertools import product
from string import ascii_letters, digits, punctuation

import cython
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.tokenry.engine.cuts.cjk import (
    LEFT_CLASSES,
    RIGHT_CLASSES,
    left_class,
    right_class,
)
from cython.cimports.tokenry.engine.cuts.tables import (
    BEFORE_WORD,
    BLOCKED,
    LEAD,
    PHASES_AND_MASKS,
    TWO_BLANKS,
    TWO_DIGITS,
    UNIT,
    UNKNOWN_PHASE,
    Character,
    kind_of,
    load_pair,
)
from cython.cimports.tokenry.native.buffer import Buffer
from cython.cimports.tokenry.native.types import isize, u8, u8p, u16, u32
from cython.cimports.tokenry.native.utf8 import write_utf8

from tokenry.engine.cuts.ascii import BLANKS, AsciiCuts
from tokenry.engine.cuts.cjk import CjkCuts, commonest_class
from tokenry.engine.cuts.description import Cuts
from tokenry.engine.cuts.labels import COVERED
from tokenry.engine.cuts.neighbours import NeighbourCuts


@cython.cclass
class CutTables:
    """The tables of one description of cuts. Row 0 has no cuts, and serves a document's start."""

    def __init__(self, description: Cuts) -> None:
        cuts, cjk = description.neighbours, description.cjk
        self.starts_matter = cuts.starts_matter
        rows: isize = len(cuts.left.labels)
        columns: isize = len(cuts.right.labels)
        width: isize = (columns + RIGHT_CLASSES * bool(cjk) + UNIT - 1) // UNIT
        self.letter_rows, self.letter_columns = 2 * rows * width, columns
        self.blocked_row = self.letter_rows + LEFT_CLASSES * width * bool(cjk)
        self.kind_memory, self.character_memory = Buffer(UNIT), Buffer(cython.sizeof(Character))
        self.kinds = cython.cast(u8p, self.kind_memory.fill(self.blocked_row + width, 0))
        row: isize
        for row, left in enumerate(cuts.left.labels):
            kinds = bytes([not left & right for right in cuts.right.labels])
            memcpy(self.kinds + UNIT * width * row, cython.cast(u8p, kinds), columns)
        _add_characters(self, cuts.left.table, cuts.right.table, width)
        if cjk:
            _add_cjk(self, cuts, cjk, width)

        pair = cython.declare(u8[2])
        c: u32
        for c in range(0x80 * 0x80):
            pair[0], pair[1] = c >> 7, c & 0x7F
            kind: u8 = kind_of(self, self.characters[pair[0]].row, self.characters[pair[1]].column)
            self.pairs[load_pair(pair)] = kind
        self.add_ascii_cuts(description.ascii)

    def add_ascii_cuts(self, cuts: AsciiCuts) -> None:
        self.indents = bool(cuts.indents)
        if cuts.indents:
            self.mark(product(BLANKS, BLANKS), TWO_BLANKS)
            self.mark(product(BLANKS, cuts.indents), BEFORE_WORD)
        if cuts.leads:
            self.mark(cuts.leads, LEAD)
            self.mark(product(punctuation, ascii_letters), BEFORE_WORD)
        self.has_groups = 0 < cuts.group <= UNKNOWN_PHASE
        if self.has_groups:
            self.mark(product(digits, digits), TWO_DIGITS)
            self.mark(product(filter(str.isascii, cuts.ungrouped), digits), LEAD)
            index: isize
            for index in range(PHASES_AND_MASKS):
                self.groups[index] = _group(index >> 8, index & 0xFF, cuts.group)

    def mark(self, pairs: Iterable[Iterable[str]], kind: u32) -> None:
        for pair in pairs:
            encoded: bytes = "".join(pair).encode()
            self.pairs[load_pair(encoded)] |= kind


@cython.cfunc
def _add_characters(tables: CutTables, left: bytes, right: bytes, width: isize) -> cython.int:
    """One more character stands for all the characters beyond."""
    tables.characters = cython.cast(
        cython.pointer[Character], tables.character_memory.fill(COVERED + 1, 0)
    )
    c: u32
    for c in range(len(left)):
        character: cython.pointer[Character] = tables.characters + c
        character.row, character.column = left[c] * width, right[c]
        if c < 0x10000 and not 0xD800 <= c < 0xE000:
            character.size = write_utf8(character.utf8, c)
    return 0


@cython.cfunc
def _add_cjk(tables: CutTables, cuts: NeighbourCuts, cjk: CjkCuts, width: isize) -> cython.int:
    """The letters' rows and columns start as those of the labels that they had."""
    left: u8 = commonest_class(cuts.left.table)
    right: u8 = commonest_class(cuts.right.table)
    cjk = cjk.within(cuts.left.table, left).within(cuts.right.table, right)
    rows: isize = len(cuts.left.labels)
    columns: isize = len(cuts.right.labels)
    size: isize = UNIT * width
    kinds: u8p = tables.kinds
    index: isize
    for index in range(rows):
        kind: u8 = kinds[index * size + right]
        memset(kinds + index * size + columns, kind, RIGHT_CLASSES)
        memcpy(kinds + (rows + index) * size, kinds + index * size, columns)
        memset(kinds + (rows + index) * size + columns, kind or BLOCKED, RIGHT_CLASSES)
    memcpy(kinds + UNIT * tables.blocked_row, kinds + (rows + left) * size, size)
    apart: u8p = cjk.apart
    for index in range(LEFT_CLASSES):
        row: u8p = kinds + UNIT * tables.letter_rows + index * size
        memcpy(row, kinds + left * size, columns)
        memcpy(row + columns, apart + index * RIGHT_CLASSES, RIGHT_CLASSES)

    members: u8p = cjk.members
    table = cjk.blockers or bytearray(COVERED)
    blockers: u8p = table
    beyond: isize = COVERED
    tables.characters[beyond].row = rows * width * bool(cjk.blockers)
    for index in range(beyond):
        character: cython.pointer[Character] = tables.characters + index
        if members[index]:
            character.row = tables.letter_rows + left_class(index) * width
            character.column = columns + right_class(index)
        elif blockers[index]:
            character.row += rows * width
    return 0


@cython.cfunc
def _group(phase: cython.int, between_digits: u8, size: cython.int) -> u16:
    """The phase after eight places, in the high byte, and a mask of the cuts among them.

    The phase counts the places in a run of digits since its last cut.
    """
    cuts: u16 = 0
    place: cython.int
    for place in range(8):
        if not between_digits >> place & 1:
            phase = 0
        elif phase != UNKNOWN_PHASE:
            phase = (phase + 1) % size
            cuts |= (phase == 0) << place
    return phase << 8 | cuts
