"""Safe cuts as the tables that the scanner reads: what each place between two characters is."""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

from collections.abc import Iterable
from itertools import product
from string import ascii_letters, digits, punctuation

import cython
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.tokenry.engine.buffer import Buffer
from cython.cimports.tokenry.engine.fragments import (
    LEFT_CLASSES,
    RIGHT_CLASSES,
    left_class,
    right_class,
)
from cython.cimports.tokenry.engine.native import isize, u8, u8p, u16, u32
from cython.cimports.tokenry.engine.places import (
    ADRIFT,
    BEFORE_WORD,
    LEAD,
    SPOILS,
    TWO_BLANKS,
    TWO_DIGITS,
    UNIT,
    Glyph,
    kind_of,
    load_pair,
)
from cython.cimports.tokenry.engine.utf8 import write_utf8

from tokenry.engine.cuts import Cuts
from tokenry.engine.far_cuts import FarCuts
from tokenry.engine.fragments import Fragments
from tokenry.engine.seams import BLANKS
from tokenry.engine.sides import COVERED


@cython.cclass
class Places:
    """A row of `kinds` is for a left label, and a column for a right one.

    With fragments, the rows come again for spoilers, and then the letters' classes follow on both
    sides. Row 0 is also that of a document's start.
    """

    def __init__(
        self, cuts: Cuts, far: FarCuts | None = None, fragments: Fragments | None = None
    ) -> None:
        self.starts_matter = cuts.starts_matter
        rows: isize = len(cuts.left.labels)
        columns: isize = len(cuts.right.labels)
        width: isize = (columns + RIGHT_CLASSES * bool(fragments) + UNIT - 1) // UNIT
        self.letter_rows, self.letter_columns = 2 * rows * width, columns
        self.spoiled_row = self.letter_rows + LEFT_CLASSES * width * bool(fragments)
        self.kind_memory, self.glyph_memory = Buffer(UNIT), Buffer(cython.sizeof(Glyph))
        self.kinds = cython.cast(u8p, self.kind_memory.fill(self.spoiled_row + width, 0))
        row: isize
        for row, left in enumerate(cuts.left.labels):
            kinds = bytes([not left & right for right in cuts.right.labels])
            memcpy(self.kinds + UNIT * width * row, cython.cast(u8p, kinds), columns)
        _add_glyphs(self, cuts.left.table, cuts.right.table, width)
        if fragments:
            _add_fragments(self, cuts, fragments, width)

        pair = cython.declare(u8[2])
        c: u32
        for c in range(0x80 * 0x80):
            pair[0], pair[1] = c >> 7, c & 0x7F
            kind: u8 = kind_of(self, self.glyphs[pair[0]].row, self.glyphs[pair[1]].column)
            self.pairs[load_pair(pair)] = kind
        if far:
            self.add_far_cuts(far)

    def add_far_cuts(self, cuts: FarCuts) -> None:
        self.indents = bool(cuts.indents)
        if cuts.indents:
            self.mark(product(BLANKS, BLANKS), TWO_BLANKS)
            self.mark(product(BLANKS, cuts.indents), BEFORE_WORD)
        if cuts.leads:
            self.mark(cuts.leads, LEAD)
            self.mark(product(punctuation, ascii_letters), BEFORE_WORD)
        self.has_groups = 0 < cuts.group <= ADRIFT
        if self.has_groups:
            self.mark(product(digits, digits), TWO_DIGITS)
            self.mark(product(filter(str.isascii, cuts.ungrouped), digits), LEAD)
            index: isize
            for index in range(ADRIFT + 1 << 8):
                self.groups[index] = _group(index >> 8, index & 0xFF, cuts.group)

    def mark(self, pairs: Iterable[Iterable[str]], kind: u32) -> None:
        for pair in pairs:
            encoded: bytes = "".join(pair).encode()
            self.pairs[load_pair(encoded)] |= kind


@cython.cfunc
def _add_glyphs(places: Places, left: bytes, right: bytes, width: isize) -> cython.int:
    """One more glyph stands for all the characters beyond."""
    places.glyphs = cython.cast(cython.pointer[Glyph], places.glyph_memory.fill(COVERED + 1, 0))
    c: u32
    for c in range(len(left)):
        glyph: cython.pointer[Glyph] = places.glyphs + c
        glyph.row, glyph.column = left[c] * width, right[c]
        if c < 0x10000 and not 0xD800 <= c < 0xE000:
            glyph.size = write_utf8(glyph.utf8, c)
    return 0


@cython.cfunc
def _add_fragments(places: Places, cuts: Cuts, fragments: Fragments, width: isize) -> cython.int:
    """The letters' rows and columns start as those of the labels that they had."""
    left: u8 = fragments.commonest(cuts.left.table)
    right: u8 = fragments.commonest(cuts.right.table)
    fragments = fragments.within(cuts.left.table, left).within(cuts.right.table, right)
    rows: isize = len(cuts.left.labels)
    columns: isize = len(cuts.right.labels)
    size: isize = UNIT * width
    kinds: u8p = places.kinds
    index: isize
    for index in range(rows):
        kind: u8 = kinds[index * size + right]
        memset(kinds + index * size + columns, kind, RIGHT_CLASSES)
        memcpy(kinds + (rows + index) * size, kinds + index * size, columns)
        memset(kinds + (rows + index) * size + columns, kind or SPOILS, RIGHT_CLASSES)
    memcpy(kinds + UNIT * places.spoiled_row, kinds + (rows + left) * size, size)
    apart: u8p = fragments.apart
    for index in range(LEFT_CLASSES):
        row: u8p = kinds + UNIT * places.letter_rows + index * size
        memcpy(row, kinds + left * size, columns)
        memcpy(row + columns, apart + index * RIGHT_CLASSES, RIGHT_CLASSES)

    members: u8p = fragments.members
    table = fragments.spoilers or bytearray(COVERED)
    spoilers: u8p = table
    beyond: isize = COVERED
    places.glyphs[beyond].row = rows * width * bool(fragments.spoilers)
    for index in range(beyond):
        glyph: cython.pointer[Glyph] = places.glyphs + index
        if members[index]:
            glyph.row = places.letter_rows + left_class(index) * width
            glyph.column = columns + right_class(index)
        elif spoilers[index]:
            glyph.row += rows * width
    return 0


@cython.cfunc
def _group(phase: cython.int, between_digits: u8, size: cython.int) -> u16:
    """The phase counts the places in a run of digits since its last cut."""
    cuts: u16 = 0
    place: cython.int
    for place in range(8):
        if not between_digits >> place & 1:
            phase = 0
        elif phase != ADRIFT:
            phase = (phase + 1) % size
            cuts |= (phase == 0) << place
    return phase << 8 | cuts
