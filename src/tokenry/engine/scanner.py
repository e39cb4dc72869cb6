"""Reads a `str` in one pass, writing its UTF-8 and the places of its safe cuts."""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

from collections.abc import Collection, Iterable
from itertools import product
from string import ascii_letters, punctuation

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.tokenry.engine.buffer import Buffer
from cython.cimports.tokenry.engine.native import (
    isize,
    load64,
    prefetch,
    u8,
    u8p,
    u16,
    u32,
    u32p,
    u64,
    u64p,
)
from cython.cimports.tokenry.engine.scanner import Glyph, Scan, Sources
from cython.cimports.tokenry.engine.utf8 import write_utf8

from tokenry.engine.cuts import Cuts
from tokenry.engine.seams import BLANKS
from tokenry.engine.sides import COVERED

Unit = cython.fused_type(cython.uchar, cython.ushort, cython.uint)

_COVERED = cython.declare(u32, COVERED)
# What a pair of bytes can be besides a cut (1). Each byte of the value is a bit of a mask. A cut
# also lies in TWO_BLANKS before BEFORE_WORD, and in BEFORE_WORD after LEAD.
TWO_BLANKS = 0x100
BEFORE_WORD = 0x10000
LEAD = 0x1000000
STRIDE = cython.declare(cython.const[isize], 16)  # characters that are tested for ASCII at once


@cython.final
@cython.cclass
class Scanner:
    def __init__(
        self, cuts: Cuts, indents: Collection[str] = (), leads: Collection[str] = ()
    ) -> None:
        self.indents = bool(indents)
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
        for c in range(0x100):
            places = [place for place in range(8) if c >> place & 1]
            self.places[c] = places + [0] * (8 - len(places))
            self.counts[c] = len(places)
        pair = cython.declare(u8[2])
        for c in range(0x80 * 0x80):
            pair[0], pair[1] = c >> 7, c & 0x7F
            self.pairs[_load_pair(pair)] = self.safe[
                self.glyphs[pair[0]].row | self.glyphs[pair[1]].right
            ]
        if indents:
            self.mark(product(BLANKS, BLANKS), TWO_BLANKS)
            self.mark(product(BLANKS, indents), BEFORE_WORD)
        if leads:
            self.mark(leads, LEAD)
            self.mark(product(punctuation, ascii_letters), BEFORE_WORD)

    def mark(self, pairs: Iterable[Iterable[str]], kind: u32) -> None:
        for pair in pairs:
            encoded: bytes = "".join(pair).encode()
            self.pairs[_load_pair(encoded)] |= kind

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
        """Append to `scan`, which has room for 4 bytes and a cut a character, and 8 cuts more."""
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
    width: isize = cython.sizeof(units[0])
    while at < end:
        # ASCII is first copied for as long as it lasts, and then scanned as pairs of bytes.
        start: isize = at
        while end - at >= STRIDE and _is_ascii(units + at, width):
            prefetch(cython.cast(cython.p_const_char, units + at) + 1024)
            _narrow(units + at, scan.text + scan.size + at - start)
            at += STRIDE
        if at > start:
            _scan_ascii(scanner, scan, at - start)
        stop: isize = min(at + STRIDE, end)
        while end - stop >= STRIDE and not _is_ascii(units + stop, width):
            stop += STRIDE
        _scan_any(scanner, scan, units + at, stop - at, escaped)
        at = stop


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_ascii(units: cython.p_const_void, width: isize) -> cython.bint:
    union: u64 = 0
    index: isize
    for index in range(STRIDE * width // 8):
        union |= load64(cython.cast(u64p, units) + index)
    everything: u64 = -1
    ones: u64 = everything // (everything >> 64 - 8 * width)  # the lowest bit of each unit
    return not union & ~(ones * 0x7F)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _narrow(units: cython.pointer[Unit], text: u8p) -> cython.void:
    narrow = cython.declare(u8[16])
    index: isize
    for index in range(STRIDE):
        narrow[index] = cython.cast(u8, units[index])
    memcpy(text, narrow, STRIDE)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _cut_bits(masks: cython.size_t, word_after: cython.size_t, lead_before: cython.size_t) -> isize:
    """The cuts among eight places, from the four masks of their pairs and a bit from each side."""
    blanks: cython.size_t = masks >> 8
    words: cython.size_t = masks >> 16 & 0xFF
    leads: cython.size_t = masks >> 24 << 1 | lead_before
    return (masks | blanks & (words >> 1 | word_after << 7) | words & leads) & 0xFF


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _scan_ascii(scanner: Scanner, scan: cython.pointer[Scan], length: isize) -> cython.void:
    """Gather a bit for each place, and expand the bits by table: there is no branch."""
    text: u8p = scan.text + scan.size
    cuts: u32p = scan.cuts + scan.count
    pairs: u32p = scanner.pairs
    first: cython.size_t = scanner.safe[scan.row | scanner.glyphs[text[0]].right]
    base: isize = scan.size
    end: isize = base + length
    index: isize
    while base < end:
        low: cython.size_t = 0
        high: cython.size_t = 0
        for index in range(7, -1, -1):
            low = 2 * low + (pairs[_load_pair(text + index - 1)] if index else first)
            high = 2 * high + pairs[_load_pair(text + index + 7)]
        cuts += _expand(scanner, _cut_bits(low, high >> 16 & 1, 0), base, cuts)
        cuts += _expand(scanner, _cut_bits(high, 0, low >> 31), base + 8, cuts)
        text += STRIDE
        base += STRIDE
        first = pairs[_load_pair(text - 1) & 0x7F7F]  # of no use after the last stride
    scan.size, scan.count, scan.row = end, cuts - scan.cuts, scanner.glyphs[text[-1]].row


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _scan_any(
    scanner: Scanner,
    scan: cython.pointer[Scan],
    units: cython.pointer[Unit],
    length: isize,
    escaped: cython.bint,
) -> cython.void:
    """Each place is written down as a cut, and counted only if it is one."""
    text: u8p = scan.text
    cuts: u32p = scan.cuts + scan.count
    size: isize = scan.size
    row: isize = scan.row
    glyphs: cython.pointer[Glyph] = scanner.glyphs
    index: isize
    for index in range(length):
        c: u32 = units[index]
        glyph: cython.pointer[Glyph] = glyphs + (c & 0xFFFF)
        if c > 0xFFFF or not glyph.size:
            other: Glyph = scanner.rare(c, escaped)
            glyph = cython.address(other)
        width: isize = glyph.size
        is_cut: isize = scanner.safe[row + glyph.right]
        row = glyph.row
        memcpy(text + size, glyph.utf8, 4)
        cuts[0] = size
        cuts += is_cut
        size += width
    scan.size, scan.count, scan.row = size, cuts - scan.cuts, row


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _load_pair(text: u8p) -> u16:
    pair: u16 = 0
    memcpy(cython.address(pair), text, 2)
    return pair


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _expand(scanner: Scanner, mask: isize, base: u32, cuts: u32p) -> isize:
    """Write down the place of each of eight bits that is set, and return how many are."""
    places = cython.declare(u32[8])
    memcpy(places, scanner.places[mask], 32)
    index: isize
    for index in range(8):
        places[index] += base
    memcpy(cuts, places, 32)
    return scanner.counts[mask]
