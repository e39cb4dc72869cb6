"""Gives a text's tokens, running the lexer once for each distinct snippet.

A snippet here is the text between white space. As in the engine, a block of them is cut without
branches and its slots are prefetched, before any is looked up. The GIL guards the cache.
"""

from typing import TYPE_CHECKING, Any

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.cpython.ref import Py_INCREF, Py_XDECREF
from cython.cimports.cpython.unicode import (
    PyUnicode_DATA,
    PyUnicode_KIND,
    PyUnicode_READ,
    PyUnicode_Substring,
)
from cython.cimports.libc.string import memset
from cython.cimports.tokenry.native.buffer import Buffer
from cython.cimports.tokenry.native.hashing import mix
from cython.cimports.tokenry.native.memory import load64
from cython.cimports.tokenry.native.platform import prefetch
from cython.cimports.tokenry.native.types import isize, u32, u64
from cython.cimports.tokenry.text.output import TEXTS, Output, begin, put
from cython.cimports.tokenry.text.words.cache import (
    BLOCK,
    KEY_LENGTH,
    SLOT_BITS,
    SLOT_TOKENS,
    WIDE,
    Block,
    Blocks,
    Keys,
    Object,
    Slot,
    Slots,
)
from cython.cimports.tokenry.text.words.lexer import Lexer, Scan, Scans


@cython.final
@cython.no_gc
@cython.cclass
class Scanner:
    if TYPE_CHECKING:  # an array, which only the .pxd declares
        masks: Any

    def __init__(self, lexer: Lexer) -> None:
        self.lexer = lexer
        self.memory = Buffer(cython.sizeof(Slot))
        address: cython.size_t = cython.cast(
            cython.size_t, self.memory.fill((1 << SLOT_BITS) + 1, 0)
        )
        self.slots = cython.cast(Slots, address + -address % cython.sizeof(Slot))
        length: isize
        for length in range(KEY_LENGTH + 1):
            memset(self.masks[length].chars, 0xFF, 2 * length)

    def __dealloc__(self) -> None:
        index: isize
        for index in range(0 if self.slots == cython.NULL else 1 << SLOT_BITS):
            _release(self.slots + index)

    def split(self, text: str, marks: bytearray | None, form: isize) -> list[Any]:
        """The tokens of `text`. `marks` say where they must end, and where they must not."""
        scan = cython.declare(Scan)
        scan.data, scan.kind, scan.length = PyUnicode_DATA(text), PyUnicode_KIND(text), len(text)
        scan.marks, scan.window_start, scan.window_end = cython.NULL, 0, 0
        if marks is not None:
            scan.marks = marks
        memset(scan.barred, 0, len(self.lexer.kinds) * cython.sizeof(isize))
        output: Output = begin(text, form)
        at: isize = 0
        while at < scan.length:
            at = _block(self, cython.address(scan), output, at)
            PyErr_CheckSignals()
        return output.found


@cython.cfunc
def _block(scanner: Scanner, scan: Scans, output: Output, base: isize) -> isize:
    """Output the tokens of the whole snippets in the block at `base`; give where to go on."""
    block = cython.declare(Block)
    size: isize = min(BLOCK, scan.length - base)
    edges: isize = _cut(scanner.lexer, scan, base, size, cython.address(block))
    if edges == 1 and block.edges[0] == 0:
        return _lex(scanner.lexer, scan, output, base, cython.NULL)
    _locate(scanner, cython.address(block), edges // 2)
    done: isize = base
    index: isize
    for index in range(edges // 2):
        start: isize = base + block.edges[2 * index]
        length: isize = base + block.edges[2 * index + 1] - start
        key: Keys = block.keys + index
        slot: Slots = block.slots[index]
        if start < done:  # part of a token that holds a space
            continue
        if length > KEY_LENGTH or _is_marked(scan, start, start + length):
            done = _lex(scanner.lexer, scan, output, start, cython.NULL)
        elif slot.length != length or _differs(slot, key):
            done = _learn(scanner.lexer, scan, output, start, key, slot)
        else:
            _replay(scanner.lexer, output, start, slot)
    return max(done, base + (block.edges[edges - 1] if edges % 2 else size))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _cut(lexer: Lexer, scan: Scans, base: isize, size: isize, block: Blocks) -> isize:
    """Fill in the block's characters and edges; count those. The last snippet may lack an end."""
    classes: cython.p_const_uchar = lexer.matcher.classes
    space: u32 = lexer.space
    kind: cython.int = scan.kind
    data: cython.p_void = scan.data
    count: isize = 0
    outside: cython.bint = True
    at: isize
    for at in range(size):
        c: u32 = PyUnicode_READ(kind, data, base + at)
        is_space: cython.bint = classes[c] == space
        block.chars[at] = min(c, WIDE)
        block.edges[count] = at
        count += is_space ^ outside
        outside = is_space
    block.edges[count] = size
    return count + (count % 2 and base + size == scan.length)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _locate(scanner: Scanner, block: Blocks, count: isize) -> cython.void:
    """Fill in the block's keys and slots."""
    index: isize
    part: isize
    for index in range(count):
        start: isize = block.edges[2 * index]
        mask: Keys = scanner.masks + min(block.edges[2 * index + 1] - start, KEY_LENGTH)
        hashed: u64 = 0
        for part in range(4):
            word: u64 = load64(block.chars + start + 4 * part) & mask.words[part]
            block.keys[index].words[part] = word
            hashed = mix(hashed ^ hashed >> 32 ^ word)
        block.slots[index] = scanner.slots + (hashed >> 64 - SLOT_BITS & ~1)
        prefetch(block.slots[index])
        prefetch(block.slots[index] + 1)
    for index in range(count):
        # Of a pair of slots, the first keeps its first snippet, which is likely a frequent one.
        slot: Slots = block.slots[index]
        block.slots[index] += (slot.length != 0) & _differs(slot, block.keys + index)
        prefetch(block.slots[index].strings[0])


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _differs(slot: Slots, key: Keys) -> cython.bint:
    difference: u64 = 0
    part: isize
    for part in range(4):
        difference |= slot.key.words[part] ^ key.words[part]
    return difference != 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _release(slot: Slots) -> cython.void:
    index: isize
    for index in range(slot.count):
        Py_XDECREF(slot.strings[index])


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
@cython.inline
def _replay(lexer: Lexer, output: Output, start: isize, slot: Slots) -> cython.int:
    index: isize
    if output.form == TEXTS:
        for index in range(slot.count):
            if not lexer.rules[slot.rules[index]].dropped:
                output.found.append(cython.cast(object, slot.strings[index]))
        return 0
    kept: Slot = slot[0]  # making a tuple can run the collector, which can let another thread in
    at: isize = start
    for index in range(kept.count):
        _output(lexer, output, at, start + kept.ends[index], kept.rules[index])
        at = start + kept.ends[index]
    return 0


@cython.cfunc
def _learn(
    lexer: Lexer, scan: Scans, output: Output, start: isize, key: Keys, slot: Slots
) -> isize:
    """Lex a snippet, and keep its tokens in `slot` if they hold wherever the snippet is."""
    fresh = cython.declare(Slot)
    fresh.count = scan.tainted = 0
    found: list[Any] = output.found
    before: isize = len(found)
    end: isize = _lex(lexer, scan, output, start, cython.address(fresh))
    index: isize
    for index in range(KEY_LENGTH):
        scan.tainted |= key.chars[index] == WIDE
    if scan.tainted:
        return end
    reusable: cython.bint = output.form == TEXTS and len(found) - before == fresh.count
    at: isize = start
    for index in range(fresh.count):
        stop: isize = start + fresh.ends[index]
        string = found[before + index] if reusable else PyUnicode_Substring(output.text, at, stop)
        Py_INCREF(string)
        fresh.strings[index] = cython.cast(Object, string)
        at = stop
    fresh.key, fresh.length = key[0], end - start
    _release(slot)
    slot[0] = fresh
    return end


@cython.cfunc
def _lex(lexer: Lexer, scan: Scans, output: Output, start: isize, note: Slots) -> isize:
    """Output tokens up to the next white space between two of them, and give its place."""
    at: isize = start
    end: isize = lexer.token(scan, at)
    while end > at:
        _output(lexer, output, at, end, scan.rule)
        if note != cython.NULL and note.count < SLOT_TOKENS:
            note.ends[note.count], note.rules[note.count] = end - start, scan.rule
            note.count += 1
        else:
            scan.tainted = True
            if (at ^ end) >> 16:  # a text may have no white space at all
                PyErr_CheckSignals()
        at, end = end, lexer.token(scan, end)
    return at


@cython.cfunc
@cython.inline
def _output(lexer: Lexer, output: Output, start: isize, end: isize, rule: isize) -> cython.int:
    if not lexer.rules[rule].dropped:
        put(output, start, end, lexer.kinds[rule])
    return 0
