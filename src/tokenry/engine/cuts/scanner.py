"""Reads a text in one pass, writing its UTF-8 and the offsets of its safe cuts. The plain version:

    row = 0
    for c in text:
        if kinds[row, characters[c].column] == CUT:
            cuts.append(len(utf8))
        utf8 += c.encode()
        row = characters[c].row

`_scan_any` is that loop without the branch: it writes every offset down, and counts only the cuts.
Most text is ASCII, and a stretch of that takes three passes with vectors instead:

1. `_copy_ascii` narrows the characters to bytes, up to the first that is not ASCII.
2. `_classify` gives each byte its class, and `_find_cuts` looks four neighbouring classes up in the
   tables of `ascii_tables`. That gives a mask in which bit n is for the place before byte n.
   `_group_digits` adds the cuts in long numbers.
3. `_list_cuts` turns the masks into offsets, eight bits at a time, by a table.

Context does not reach from one stretch into the next, so a few cuts are missed, which costs only
time. A source is never read past its end, but `scan.text` is read and written past its own.
"""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

from itertools import pairwise

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.tokenry.engine.cuts.scanner import (
    BEFORE_GROUPS,
    CUTTING_RULES,
    DIGIT,
    FOUR_DIGITS,
    LEFT_HIGH,
    LEFT_LOW,
    MOST_CLASSES,
    MOST_DECODED,
    MOST_MASKS,
    NO_CLASS,
    NUMBERS,
    RIGHT_HIGH,
    RIGHT_LOW,
    RULES,
    SPARE_CUTS,
    STEP,
    STRETCH,
    UTF8,
    Scan,
    Source,
    Sources,
)
from cython.cimports.tokenry.engine.cuts.tables import (
    BLOCKED,
    CUT,
    ROW_ALIGNMENT,
    Characters,
    CutTables,
    character_of,
    kind_of,
)
from cython.cimports.tokenry.native.buffer import Buffer, room
from cython.cimports.tokenry.native.interrupts import check_signals
from cython.cimports.tokenry.native.platform import lowest_bit, prefetch
from cython.cimports.tokenry.native.python import PyUnicode_DATA, PyUnicode_KIND
from cython.cimports.tokenry.native.types import isize, u8, u8p, u16p, u32, u32p, u64, u64p
from cython.cimports.tokenry.native.utf8 import is_continuation, is_surrogate, read_utf8, write_utf8
from cython.cimports.tokenry.native.vectors import (
    WIDTH,
    Vector,
    v_add,
    v_add32,
    v_and,
    v_equal,
    v_high_bits,
    v_load,
    v_narrow16,
    v_narrow32,
    v_or,
    v_shuffle,
    v_splat,
    v_splat32,
    v_store,
    v_xor,
)

Unit = cython.fused_type(cython.uchar, cython.ushort, cython.uint)

# For each byte: eight positions, first those of its bits that are set; and how many those are.
_POSITIONS = cython.declare(u32[2048])
_COUNTS = cython.declare(u8[256], [byte.bit_count() for byte in range(256)])
_POSITIONS = [n for byte in range(256) for n in sorted(range(8), key=lambda n: not byte >> n & 1)]


@cython.final
@cython.auto_pickle(True)
@cython.cclass
class Scanner(CutTables):
    """Finds the safe cuts of texts. It is immutable, so threads share it."""

    def scan(self, scan: cython.pointer[Scan], source: Sources, start: isize, end: isize) -> isize:
        """Append some units of a source to `scan`, and return where they end.

        That is `end` or, in UTF-8, the end of the character there. The scan must have room for four
        bytes and a cut for each unit, and for SPARE_CUTS more.
        """
        if source.width == UTF8:
            end = _character_start(cython.cast(u8p, source.data), end, source.length)
        if source.width <= 1:
            _scan(self, scan, source, cython.cast(u8p, source.data), start, end)
        elif source.width == 2:
            _scan(self, scan, source, cython.cast(u16p, source.data), start, end)
        else:
            _scan(self, scan, source, cython.cast(u32p, source.data), start, end)
        return end

    def snippets(self, text: str) -> list[str]:
        """The text, cut at every place that `scan` finds."""
        source: Source = _source_of(text)
        memory: Buffer = Buffer(1)
        offsets: Buffer = Buffer(4)
        scan: Scan = Scan(text=cython.NULL, cuts=cython.NULL, size=0, count=0, row=0)
        scan.text = cython.cast(u8p, room(memory, 4 * len(text)))
        scan.cuts = cython.cast(u32p, room(offsets, len(text) + SPARE_CUTS))
        self.scan(cython.address(scan), cython.address(source), 0, len(text))
        cuts = [0, *[scan.cuts[at] for at in range(scan.count)], scan.size]
        data: bytes = scan.text[: scan.size]
        return [data[start:end].decode() for start, end in pairwise(cuts)]

    def next_cut(self, source: Sources, start: isize) -> isize:
        """The first place after `start` that is safe by its two neighbours, or else the end."""
        at: isize
        for at in range(start + 1, source.length):
            if _is_cut(self, source, at):
                return at
        return source.length

    def last_cut(self, text: str) -> isize:
        """The last place inside a text that is safe by its two neighbours, or else 0."""
        source: Source = _source_of(text)
        at: isize
        for at in range(source.length - 1, 0, -1):
            if _is_cut(self, cython.address(source), at):
                return at
        return 0


@cython.cfunc
def _source_of(text: str) -> Source:
    return Source(PyUnicode_DATA(text), len(text), PyUnicode_KIND(text), False, True, True)


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def _is_cut(scanner: Scanner, source: Sources, at: isize) -> cython.bint:
    """The letters' columns are left out, since a CJK cut depends on how its run started."""
    check_signals(at)
    a: u32 = 0
    b: u32 = 0
    if source.width == UTF8:
        data: u8p = cython.cast(u8p, source.data)
        before: isize = at - 1
        while before > max(at - 4, 0) and is_continuation(data[before]):
            before -= 1
        if before + read_utf8(data + before, source.length - before, cython.address(a)) != at:
            return False
        read_utf8(data + at, source.length - at, cython.address(b))
    else:
        a, b = _unit_at(source, at - 1), _unit_at(source, at)
    row: u32 = character_of(scanner, _well_formed(a, source.escaped)).row
    column: u32 = character_of(scanner, _well_formed(b, source.escaped)).column
    return column < scanner.letter_columns and kind_of(scanner, row, column) == CUT


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _unit_at(source: Sources, at: isize) -> u32:
    if source.width == 1:
        return cython.cast(u8p, source.data)[at]
    if source.width == 2:
        return cython.cast(u16p, source.data)[at]
    return cython.cast(u32p, source.data)[at]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _well_formed(c: u32, escaped: cython.bint) -> u32:
    return 0xFFFD if is_surrogate(c) and not escaped else c


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _character_start(data: u8p, at: isize, length: isize) -> isize:
    """The first place from `at` on that is not inside a character of UTF-8."""
    last: isize = min(at + 3, length)
    while at < last and is_continuation(data[at]):
        at += 1
    return at


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _scan(
    scanner: Scanner,
    scan: cython.pointer[Scan],
    source: Sources,
    units: cython.pointer[Unit],
    at: isize,
    end: isize,
) -> cython.void:
    """Take turns between a stretch of ASCII and other text, which lasts until a vector of ASCII."""
    while at < end:
        length: isize = _copy_ascii(units + at, min(end - at, STRETCH), scan.text + scan.size)
        if length:
            _scan_ascii(scanner, scan, length)
        at += length
        stop: isize = min(at + STEP, end) if length < STRETCH else at
        while at < stop <= end - WIDTH and _not_ascii(_narrow(units + stop)):
            stop += STEP
        if source.width == UTF8:
            at = _scan_utf8(scanner, scan, cython.cast(u8p, units), at, stop, end)
        else:
            _scan_any(scanner, scan, units + at, stop - at, source.escaped)
            at = stop


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _narrow(units: cython.pointer[Unit]) -> Vector:
    """WIDTH units as bytes. Whatever is not ASCII is clamped to 0x7F, or has the high bit set."""
    if cython.sizeof(units[0]) == 1:
        return v_load(units)
    if cython.sizeof(units[0]) == 2:
        return v_narrow16(v_load(units), v_load(units + WIDTH // 2))
    first: Vector = v_narrow32(v_load(units), v_load(units + WIDTH // 4))
    second: Vector = v_narrow32(v_load(units + WIDTH // 2), v_load(units + WIDTH // 4 * 3))
    return v_narrow16(first, second)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _not_ascii(narrowed: Vector) -> u32:
    """A bit for each byte from 0x7F up. Adding 1 gives 0x7F the high bit too."""
    return v_high_bits(v_or(narrowed, v_add(narrowed, v_splat(1))))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _copy_ascii(units: cython.pointer[Unit], count: isize, text: u8p) -> isize:
    """Copy units up to the first that is not ASCII, and return how many they are."""
    done: isize = 0
    if count < WIDTH:
        while done < count and units[done] < 0x7F:
            text[done] = units[done]
            done += 1
        return done
    while done < count:
        done = min(done, count - WIDTH)  # the last vector overlaps the one before it
        prefetch(cython.cast(u8p, units + done) + 2048)
        narrowed: Vector = _narrow(units + done)
        v_store(text + done, narrowed)
        others: u32 = _not_ascii(narrowed)
        if others:
            return done + lowest_bit(others)
        done += WIDTH
    return count


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _scan_ascii(scanner: Scanner, scan: cython.pointer[Scan], length: isize) -> cython.void:
    """Add the cuts of a stretch of ASCII, which has been copied to the end of the scan's text."""
    text: u8p = scan.text + scan.size
    tables: u8p = cython.cast(u8p, scanner.vector_tables.data)
    memory = cython.declare(u8[MOST_CLASSES])
    classes: u8p = memory + 2
    masks = cython.declare(u64[MOST_MASKS])
    count: isize = (length + 63) // 64
    _classify(tables, text, length, classes)
    has_numbers: cython.bint = _find_cuts(tables, classes, count, masks)
    # The first place depends on the character before the stretch, which may be any.
    first: u64 = kind_of(scanner, scan.row, character_of(scanner, text[0]).column)
    if has_numbers:
        _group_digits(tables, classes, count, scanner.group, first, masks)
    masks[0] = masks[0] & ~cython.cast(u64, 1) | first
    masks[count - 1] &= cython.cast(u64, -1) >> (64 * count - length)
    scan.count += _list_cuts(masks, count, scan.size, scan.cuts + scan.count)
    scan.size += length
    scan.row = character_of(scanner, text[length - 1]).row


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _look_up(tables: u8p, row: isize, indexes: Vector) -> Vector:
    return v_shuffle(v_load(tables + 32 * row), indexes)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _classify(tables: u8p, text: u8p, length: isize, classes: u8p) -> cython.void:
    """Write each byte's class, and NO_CLASS before and after them, for which look-ups give 0.

    A look-up has only 16 entries, so the table of classes is eight rows. Row k takes part for the
    bytes from 16 * k up, since taking that from the others sets their high bit. Each row is stored
    XOR the one before, so those that take part add up to the byte's own.
    """
    at: isize = 0
    row: isize
    while at < length:
        indexes: Vector = v_load(text + at)
        found: Vector = _look_up(tables, 0, indexes)
        for row in range(1, 8):
            indexes = v_add(indexes, v_splat(-16))
            found = v_xor(found, _look_up(tables, row, indexes))
        v_store(classes + at, found)
        at += WIDTH
    classes[-2] = classes[-1] = NO_CLASS
    for at in range(64 // WIDTH):
        v_store(classes + length + at * WIDTH, v_splat(NO_CLASS))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _find_cuts(tables: u8p, classes: u8p, count: isize, masks: u64p) -> cython.bint:
    """Fill `count` masks. Returns whether there are four digits in a row, which may need more."""
    rules_met: Vector = v_splat(0)
    index: isize
    part: isize
    for index in range(count):
        cuts: u64 = 0
        for part in range(64 // WIDTH):
            here: u8p = classes + 64 * index + WIDTH * part
            a: Vector = v_load(here - 1)
            b: Vector = v_load(here)
            low: Vector = v_and(_look_up(tables, LEFT_LOW, a), _look_up(tables, RIGHT_LOW, b))
            high: Vector = v_and(_look_up(tables, LEFT_HIGH, a), _look_up(tables, RIGHT_HIGH, b))
            rules: Vector = v_and(
                _look_up(tables, RULES, v_load(here - 2)), _look_up(tables, RULES + 1, a)
            )
            rules = v_and(rules, _look_up(tables, RULES + 2, b))
            rules = v_and(rules, _look_up(tables, RULES + 3, v_load(here + 1)))
            rules_met = v_or(rules_met, rules)
            is_cut: Vector = v_equal(v_or(low, high), v_splat(0))
            # Adding 0x7F sets the high bit of any byte from 1 to 0x80.
            is_cut = v_or(is_cut, v_add(v_and(rules, v_splat(CUTTING_RULES)), v_splat(0x7F)))
            cuts |= cython.cast(u64, v_high_bits(is_cut)) << WIDTH * part
        masks[index] = cuts
    return _with_bit(rules_met, FOUR_DIGITS) != 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _with_bit(values: Vector, bit: u8) -> u64:
    """A mask of the bytes that have a bit."""
    return v_high_bits(v_equal(v_and(values, v_splat(bit)), v_splat(bit)))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _back(here: u64, before: u64, distance: isize) -> u64:
    """For each of 64 characters, the bit of the one that lies `distance` before it."""
    return here << distance | before >> (64 - distance)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _group_digits(
    tables: u8p, classes: u8p, count: isize, size: isize, first: u64, masks: u64p
) -> cython.void:
    """Add a cut after every `size` digits of a run. `first` is 1 if the stretch starts at a cut."""
    digits: u64 = 0
    earlier_digits: u64
    earlier_openers: u64
    openers: u64 = first << 63  # the characters after which a run is known to start
    starts: u64 = 0  # of groups
    index: isize
    at: isize
    for index in range(count):
        earlier_digits, earlier_openers, digits, openers = digits, openers, 0, 0
        for at in range(64 // WIDTH):
            roles: Vector = _look_up(tables, NUMBERS, v_load(classes + 64 * index + WIDTH * at))
            digits |= _with_bit(roles, DIGIT) << WIDTH * at
            openers |= _with_bit(roles, BEFORE_GROUPS) << WIDTH * at
        after_group: u64 = digits  # those that follow `size` others
        for at in range(1, size + 1):
            after_group &= _back(digits, earlier_digits, at)
        runs: u64 = digits & _back(openers, earlier_openers, 1)
        cuts: u64 = _back(runs, starts, size) & after_group
        starts = runs
        while cuts:
            starts, masks[index] = starts | cuts, masks[index] | cuts
            cuts = cuts << size & after_group


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _list_cuts(masks: u64p, count: isize, base: u32, cuts: u32p) -> isize:
    """Write the offset of each bit that is set, and return how many are.

    Each byte of a mask writes eight offsets, and the next byte overwrites those that do not count.
    """
    bases: Vector = v_splat32(base)
    end: u32p = cuts
    index: isize
    part: isize
    at: isize
    for index in range(count):
        for part in range(8):
            byte: isize = cython.cast(u8p, masks + index)[part]
            for at in range(8 * 4 // WIDTH):
                positions: Vector = v_load(_POSITIONS + 8 * byte + at * WIDTH // 4)
                v_store(end + at * WIDTH // 4, v_add32(positions, bases))
            end, bases = end + _COUNTS[byte], v_add32(bases, v_splat32(8))
    return end - cuts


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _scan_utf8(
    scanner: Scanner, scan: cython.pointer[Scan], data: u8p, at: isize, stop: isize, end: isize
) -> isize:
    """Decode the characters that start before `stop` and scan them. Returns where they end."""
    chars = cython.declare(u32[MOST_DECODED])
    while at < stop:
        count: isize = 0
        while at < stop and count < MOST_DECODED:
            at += read_utf8(data + at, end - at, chars + count)
            count += 1
        _scan_any(scanner, scan, cython.cast(u32p, chars), count, False)
    return at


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
    text: u8p = scan.text
    cuts: u32p = scan.cuts + scan.count
    size: isize = scan.size
    row: isize = scan.row
    characters: Characters = cython.cast(Characters, scanner.characters.data)
    kinds: u8p = cython.cast(u8p, scanner.kinds.data)
    index: isize
    for index in range(length):
        c: u32 = units[index]
        character: Characters = characters + c % 0x10000
        added: isize = character.size
        memcpy(text + size, character, 4)  # its UTF-8, and a byte that the next one overwrites
        if c > 0xFFFF or not added:
            c = _well_formed(c, escaped)
            character, added = character_of(scanner, c), write_utf8(text + size, c)
        kind: isize = kinds[ROW_ALIGNMENT * row + character.column]
        cuts[0], size = size, size + added
        if kind == BLOCKED:
            row = scanner.blocked_row
            continue
        row, cuts = character.row, cuts + kind
    scan.size, scan.count, scan.row = size, cuts - scan.cuts, row
