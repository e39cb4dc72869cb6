"""Reads a `str` in one pass, writing its UTF-8 and the places of its safe cuts. The plain version:

    for a, b in pairwise(text):
        if kinds[characters[a].row, characters[b].column] == CUT:
            cuts.append(len(utf8))
        utf8 += b.encode()

`_scan_any` is that loop without the branch: it writes every place down, and counts only the cuts.
Most text is ASCII, which `_scan_ascii` takes eight places at a time:

1. One look-up for each pair of bytes gives four bits: CUT, TWO_BLANKS, BEFORE_WORD and LEAD. Eight
   places' bits are gathered into a 32-bit number, in which each byte is the mask of one kind.
2. The cuts that need context are those masks, shifted by one place and combined.
3. A table turns the mask of cuts into their offsets, which are written eight at a time.

The cuts that need context are missed at the ends of an ASCII stretch, which costs only time.
"""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

from itertools import pairwise

import cython
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.tokenry.engine.cuts.scanner import MOST_MASKS, STRETCH, Scan, Source, Sources
from cython.cimports.tokenry.engine.cuts.tables import (
    BEFORE_WORD,
    BLOCKED,
    CUT,
    LEAD,
    TWO_BLANKS,
    TWO_DIGITS,
    UNIT,
    UNKNOWN_PHASE,
    Character,
    CutTables,
    kind_of,
    load_pair,
)
from cython.cimports.tokenry.native.buffer import Buffer, room
from cython.cimports.tokenry.native.interrupts import check_signals
from cython.cimports.tokenry.native.memory import load64
from cython.cimports.tokenry.native.platform import prefetch
from cython.cimports.tokenry.native.python import PyUnicode_DATA, PyUnicode_KIND
from cython.cimports.tokenry.native.types import isize, u8, u8p, u32, u32p, u64, u64p
from cython.cimports.tokenry.native.utf8 import write_utf8

from tokenry.engine.cuts.labels import COVERED

Unit = cython.fused_type(cython.uchar, cython.ushort, cython.uint)

_COVERED = cython.declare(u32, COVERED)
STRIDE = cython.declare(cython.const[isize], 16)  # characters that are tested for ASCII at once


@cython.final
@cython.cclass
class Scanner(CutTables):
    def __cinit__(self) -> None:
        for byte in range(0x100):
            offsets = [offset for offset in range(8) if byte >> offset & 1]
            self.offsets[byte] = offsets + [0] * (8 - len(offsets))
            self.counts[byte] = len(offsets)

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

    def snippets(self, text: str) -> list[str]:
        """The text, cut at every place that `scan` finds."""
        source: Source = Source(
            PyUnicode_DATA(text), len(text), PyUnicode_KIND(text), False, True, True
        )
        memory: Buffer = Buffer(1)
        places: Buffer = Buffer(4)
        scan: Scan = Scan(
            cython.cast(u8p, room(memory, 4 * len(text))),
            cython.cast(u32p, room(places, len(text))),
            0,
            0,
            0,
        )
        self.scan(cython.address(scan), cython.address(source), 0, len(text))
        cuts = [0, *[scan.cuts[at] for at in range(scan.count)], scan.size]
        data: bytes = scan.text[: scan.size]
        return [data[start:end].decode() for start, end in pairwise(cuts)]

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
@cython.inline
@cython.exceptval(-1, check=False)
def _is_cut(scanner: Scanner, text: str, at: isize, escaped: cython.bint) -> cython.bint:
    """Whether a place is safe by its two neighbours alone. CJK cuts depend on earlier text."""
    check_signals(at)
    row: u32 = scanner.characters[min(_plain(ord(text[at - 1]), escaped), _COVERED)].row
    column: u32 = scanner.characters[min(_plain(ord(text[at]), escaped), _COVERED)].column
    return column < scanner.letter_columns and kind_of(scanner, row, column) == CUT


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _plain(c: u32, escaped: cython.bint) -> u32:
    return 0xFFFD if 0xD800 <= c < 0xE000 and not escaped else c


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
        text: u8p = scan.text + scan.size - start
        last: isize = min(end, start + STRETCH) - STRIDE
        while at <= last and _is_ascii(units + at, width):
            _narrow(units + at, text + at)
            at += STRIDE
        if start <= last < at and _is_ascii(units + last, width):
            _narrow(units + last, text + last)
            at = last + STRIDE
        if at > start:
            _scan_ascii(scanner, scan, at - start, cython.cast(u8p, units + at), width)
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
def _gather(pairs: u32p, text: u8p, first: u32) -> u32:
    """The four masks of eight places."""
    masks: u32 = 0
    index: isize
    for index in range(7, 0, -1):
        masks = 2 * masks + pairs[load_pair(text + index - 1)]
    return 2 * masks + first


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _scan_ascii(
    scanner: Scanner, scan: cython.pointer[Scan], length: isize, coming: u8p, width: isize
) -> cython.void:
    """Gather bits for each place, and expand them by table: no branch depends on the text."""
    text: u8p = scan.text + scan.size
    memset(text + length, 0, 8)
    count: isize = (length + 7) // 8
    masks = cython.declare(u32[MOST_MASKS])
    bits = cython.declare(u32[MOST_MASKS])
    first: u32 = kind_of(scanner, scan.row, scanner.characters[text[0]].column)
    masks[1] = _gather(scanner.pairs, text, first)
    index: isize
    for index in range(1, count):
        prefetch(coming + 8 * width * index)  # it also stops GCC from vectorising this, badly
        eight: u8p = text + 8 * index
        masks[index + 1] = _gather(scanner.pairs, eight, scanner.pairs[load_pair(eight - 1)])
    masks[0] = masks[count + 1] = 0
    # The last eight may reach past the text. The product repeats a mask for all four kinds.
    masks[count] &= cython.cast(u32, 0x01010101) * (0xFF >> (-length & 7))

    numbers: u32 = 0
    for index in range(count):
        here: u32 = masks[index + 1]
        word_after: u32 = _mask(here, BEFORE_WORD) >> 1 | _mask(masks[index + 2], BEFORE_WORD) << 7
        lead_before: u32 = _mask(here, LEAD) << 1 | _mask(masks[index], LEAD) >> 7
        indents: u32 = _mask(here, TWO_BLANKS) & word_after
        bits[index] = _mask(here, CUT) | indents | (_mask(here, BEFORE_WORD) & lead_before)
        between_digits: u32 = _between_digits(here)  # folded, to find four such places in a row
        between_digits &= between_digits >> 1
        numbers |= between_digits & between_digits >> 2
    if numbers and scanner.has_groups:  # shorter numbers are few enough to be cached whole
        masks[1] |= 0 if first else TWO_DIGITS
        _group_digits(scanner, masks + 1, bits, count)

    cuts: u32p = scan.cuts + scan.count
    base: u32 = scan.size
    for index in range(count):
        cuts += _expand(scanner, bits[index], base + 8 * index, cuts)
    scan.size, scan.count = scan.size + length, cuts - scan.cuts
    scan.row = scanner.characters[text[length - 1]].row


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _mask(masks: u32, kind: u32) -> u32:
    """The places, among eight, that are of one kind."""
    return masks // kind % 256


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _between_digits(masks: u32) -> u32:
    return _mask(masks, TWO_BLANKS) & _mask(masks, LEAD)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _group_digits(scanner: Scanner, masks: u32p, bits: u32p, count: isize) -> cython.void:
    entry: u32 = UNKNOWN_PHASE << 8
    index: isize
    for index in range(count):
        digits: u32 = _between_digits(masks[index])
        entry = scanner.groups[entry & 0xFF00 | digits]
        # A LEAD that is followed by places between digits starts a run that gets no cuts.
        if (
            _mask(masks[index], LEAD)
            & ~digits
            & (digits | _between_digits(masks[index + 1]) << 8) >> 1
        ):
            entry = UNKNOWN_PHASE << 8
        bits[index] |= entry & 0xFF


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
    characters: cython.pointer[Character] = scanner.characters
    kinds: u8p = scanner.kinds
    index: isize
    for index in range(length):
        c: u32 = units[index]
        character: cython.pointer[Character] = characters + (c & 0xFFFF)
        width: isize = character.size
        memcpy(text + size, character.utf8, 4)
        if c > 0xFFFF or not width:
            c = _plain(c, escaped)
            character, width = characters + min(c, _COVERED), write_utf8(text + size, c)
        kind: isize = kinds[UNIT * row + character.column]
        row = character.row
        cuts[0] = size
        if kind == BLOCKED:
            row, size = scanner.blocked_row, size + width
            continue
        cuts += kind
        size += width
    scan.size, scan.count, scan.row = size, cuts - scan.cuts, row


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _expand(scanner: Scanner, mask: isize, base: u32, cuts: u32p) -> isize:
    """Write down the place of each of eight bits that is set, and return how many are."""
    places = cython.declare(u32[8])
    memcpy(places, scanner.offsets[mask], 32)
    index: isize
    for index in range(8):
        places[index] += base
    memcpy(cuts, places, 32)
    return scanner.counts[mask]
