"""Compiles a description of safe cuts into the tables that `tables` explains."""

import cython
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.tokenry.engine.cuts.cjk import (
    LEFT_CLASSES,
    RIGHT_CLASSES,
    left_class,
    right_class,
)
from cython.cimports.tokenry.engine.cuts.scanner import Scanner
from cython.cimports.tokenry.engine.cuts.tables import (
    BLOCKED,
    ROW_ALIGNMENT,
    Character,
    Characters,
    CutTables,
)
from cython.cimports.tokenry.native.buffer import Buffer
from cython.cimports.tokenry.native.types import isize, u8, u8p, u32
from cython.cimports.tokenry.native.utf8 import is_surrogate, write_utf8

from tokenry.engine.cuts.ascii_tables import vector_tables
from tokenry.engine.cuts.cjk import CjkCuts, commonest_class
from tokenry.engine.cuts.description import Cuts
from tokenry.engine.cuts.labels import COVERED
from tokenry.engine.cuts.neighbours import NeighbourCuts


def scanner_for(description: Cuts) -> Scanner:
    """The scanner that finds these cuts."""
    scanner: Scanner = Scanner()
    cuts, ascii, cjk = description
    scanner.starts_matter, scanner.indents = cuts.starts_matter, bool(ascii.indents)
    scanner.group = ascii.group
    scanner.vector_tables = Buffer.holding(vector_tables(description))

    rows: isize = len(cuts.left.labels)
    columns: isize = len(cuts.right.labels)
    stride: isize = (columns + RIGHT_CLASSES * bool(cjk) + ROW_ALIGNMENT - 1) // ROW_ALIGNMENT
    scanner.letter_columns = columns
    scanner.blocked_row = (2 * rows + LEFT_CLASSES * bool(cjk)) * stride
    scanner.kinds, scanner.characters = Buffer(ROW_ALIGNMENT), Buffer(cython.sizeof(Character))
    kinds: u8p = cython.cast(u8p, scanner.kinds.fill(scanner.blocked_row + stride, 0))
    row: isize
    for row, left in enumerate(cuts.left.labels):
        is_cut = bytes([not left & right for right in cuts.right.labels])
        memcpy(kinds + ROW_ALIGNMENT * stride * row, cython.cast(u8p, is_cut), columns)
    _add_characters(scanner, cuts.left.table, cuts.right.table, stride)
    if cjk:
        _add_cjk(scanner, cuts, cjk, stride)
    return scanner


@cython.cfunc
def _add_characters(tables: CutTables, left: bytes, right: bytes, stride: isize) -> cython.int:
    characters: Characters = cython.cast(Characters, tables.characters.fill(COVERED + 1, 0))
    c: u32
    for c in range(len(left)):
        characters[c].row, characters[c].column = left[c] * stride, right[c]
        if c < 0x10000 and not is_surrogate(c):
            characters[c].size = write_utf8(characters[c].utf8, c)
    return 0


@cython.cfunc
def _add_cjk(tables: CutTables, cuts: NeighbourCuts, cjk: CjkCuts, stride: isize) -> cython.int:
    """Only the letters with the commonest masks take part, so that one row and column fit all."""
    left: u8 = commonest_class(cuts.left.table)
    right: u8 = commonest_class(cuts.right.table)
    cjk = cjk.within(cuts.left.table, left).within(cuts.right.table, right)
    rows: isize = len(cuts.left.labels)
    columns: isize = len(cuts.right.labels)
    size: isize = ROW_ALIGNMENT * stride
    kinds: u8p = cython.cast(u8p, tables.kinds.data)
    index: isize
    for index in range(rows):
        kind: u8 = kinds[index * size + right]
        memset(kinds + index * size + columns, kind, RIGHT_CLASSES)
        memcpy(kinds + (rows + index) * size, kinds + index * size, columns)
        memset(kinds + (rows + index) * size + columns, kind or BLOCKED, RIGHT_CLASSES)
    memcpy(kinds + ROW_ALIGNMENT * tables.blocked_row, kinds + (rows + left) * size, size)
    apart: u8p = cjk.apart
    for index in range(LEFT_CLASSES):
        row: u8p = kinds + (2 * rows + index) * size
        memcpy(row, kinds + left * size, columns)
        memcpy(row + columns, apart + index * RIGHT_CLASSES, RIGHT_CLASSES)

    characters: Characters = cython.cast(Characters, tables.characters.data)
    members: u8p = cjk.members
    table = cjk.blockers or bytes(COVERED)
    blockers: u8p = table
    beyond: isize = COVERED
    characters[beyond].row = rows * stride * bool(cjk.blockers)
    for index in range(beyond):
        if members[index]:
            characters[index].row = (2 * rows + left_class(index)) * stride
            characters[index].column = columns + right_class(index)
        elif blockers[index]:
            characters[index].row += rows * stride
    return 0
