"""Reads a `str` in one pass, writing its UTF-8 and the places of its safe cuts."""

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.tokenry.engine.buffer import Buffer
from cython.cimports.tokenry.engine.native import isize, u8, u8p, u16, u32, u32p
from cython.cimports.tokenry.engine.scanner import Glyph, Scan, Sources
from cython.cimports.tokenry.engine.utf8 import write_utf8

from tokenry.engine.cuts import COVERED, Cuts

Unit = cython.fused_type(cython.uchar, cython.ushort, cython.uint)

_COVERED = cython.declare(u32, COVERED)
STRIDE = cython.declare(cython.const[isize], 16)  # characters that are tested for ASCII at once


@cython.final
@cython.cclass
class Scanner:
    def __init__(self, cuts: Cuts) -> None:
        self.starts_matter = cuts.starts_matter
        self.tables = cuts.left.table, cuts.right.table
        self.left, self.right = self.tables
        for a, left in enumerate(cuts.left.labels):
            for b, right in enumerate(cuts.right.labels):
                self.safe[a << 8 | b] = not left & right
        self.glyph_memory = Buffer(cython.sizeof(Glyph))
        self.glyphs = cython.cast(cython.pointer[Glyph], self.glyph_memory.fill(0x10000, 0))
        c: u32
        for c in range(0x10000):
            if not 0xD800 <= c < 0xE000:
                self.glyphs[c] = self.rare(c, False)
        pair = cython.declare(u8[2])
        for c in range(0x80 * 0x80):
            pair[0], pair[1] = c >> 7, c & 0x7F
            self.safe_ascii[_load16(pair)] = self.safe[
                self.glyphs[pair[0]].row | self.glyphs[pair[1]].right
            ]

    def rare(self, c: u32, escaped: cython.bint) -> Glyph:
        """Work out the glyph of any character."""
        if 0xD800 <= c < 0xE000 and not escaped:
            c = 0xFFFD
        glyph = cython.declare(Glyph)
        glyph.size = write_utf8(glyph.utf8, c)
        glyph.row = self.left[c] << 8 if c < _COVERED else 0
        glyph.right = self.right[c] if c < _COVERED else 0
        return glyph

    def scan(
        self, scan: cython.pointer[Scan], source: Sources, start: isize, end: isize
    ) -> cython.void:
        """Append to `scan`, which has room for four bytes and a cut for each character."""
        if source.width == 1:
            _scan(self, scan, cython.cast(cython.p_uchar, source.data), start, end, False)
        elif source.width == 2:
            _scan(self, scan, cython.cast(cython.p_ushort, source.data), start, end, source.escaped)
        else:
            _scan(self, scan, cython.cast(cython.p_uint, source.data), start, end, source.escaped)

    def next_cut(self, text: str, start: isize, escaped: cython.bint) -> isize:
        """The first safe cut after `start`, or else the end."""
        at: isize
        for at in range(start + 1, len(text)):
            if _is_cut(self, text, at, escaped):
                return at
        return len(text)

    def last_cut(self, text: str) -> isize:
        """The last safe cut inside the text, or else 0."""
        at: isize
        for at in range(len(text) - 1, 0, -1):
            if _is_cut(self, text, at, False):
                return at
        return 0


@cython.cfunc
def _is_cut(scanner: Scanner, text: str, at: isize, escaped: cython.bint) -> cython.bint:
    row: u32 = scanner.rare(ord(text[at - 1]), escaped).row
    return scanner.safe[row | scanner.rare(ord(text[at]), escaped).right]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _scan(
    scanner: Scanner,
    scan: cython.pointer[Scan],
    units: cython.pointer[Unit],
    at: isize,
    end: isize,
    escaped: cython.bint,
) -> cython.void:
    """Each place is written down as a cut, and counted only if it is one: there is no branch."""
    text: u8p = scan.text
    cuts: u32p = scan.cuts
    size: isize = scan.size
    count: isize = scan.count
    row: u32 = scan.row
    glyphs: cython.pointer[Glyph] = scanner.glyphs
    narrow = cython.declare(u8[16])
    index: isize
    while at < end:
        stop: isize = min(at + STRIDE, end)
        union: Unit = 0x80
        if stop - at == STRIDE:
            union = 0
            for index in range(STRIDE):
                union |= units[at + index]
                narrow[index] = cython.cast(u8, units[at + index])
        if union < 0x80:
            memcpy(text + size, narrow, STRIDE)
            cuts[count] = size
            count += scanner.safe[row | glyphs[narrow[0]].right]
            for index in range(1, STRIDE):
                cuts[count] = size + index
                count += scanner.safe_ascii[_load16(narrow + index - 1)]
            row = glyphs[narrow[STRIDE - 1]].row
            size += STRIDE
        else:
            for index in range(at, stop):
                c: u32 = units[index]
                glyph: cython.pointer[Glyph] = glyphs + (c & 0xFFFF)
                if c > 0xFFFF or not glyph.size:
                    other: Glyph = scanner.rare(c, escaped)
                    glyph = cython.address(other)
                cuts[count] = size
                count += scanner.safe[row | glyph.right]
                row = glyph.row
                width: isize = glyph.size
                memcpy(text + size, glyph.utf8, 4)
                size += width
        at = stop
    scan.size, scan.count, scan.row = size, count, row


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _load16(source: u8p) -> u16:
    value: u16 = 0
    memcpy(cython.address(value), source, 2)
    return value
