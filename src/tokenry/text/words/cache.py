"""A cache in front of the lexer, since most words of a text recur. The plain version is:

    for snippet in text.split():
        if snippet not in cache:
            cache[snippet] = lex(snippet)
        tokens += cache[snippet]

So `can't,` is lexed once, into `ca`, `n't` and `,`, and later gives the same three strings. A
snippet is not cached if a rule looked past its end, as the one for `No.` does to see whether a
number follows. The tricks:

- A block of text goes through three loops: one finds its snippets, one hashes them and starts to
  fetch their slots, and one reads those. So the waits for memory overlap.
- A key is the snippet's characters in 16 bits each, padded with zeros. It is hash and compared as
  four 64-bit numbers, with no loop over its length.
- A slot is one cache line, which holds the key, the tokens' ends and their Python strings.
- A snippet can be in one of two slots. The first keeps the first snippet that came, which is likely
  a frequent one, and the second is overwritten. Nothing is probed.
- Clearing 8 MB of slots takes longer than splitting a page, so the first page gets a few slots.

A snippet is always lexed anew if it has over KEY_LENGTH characters, over SLOT_TOKENS tokens,
a character past 16 bits, or a mark. So is a long number, which seldom recurs. Each call in progress
has a cache to itself.

This is a table of its own because `StringTable` reads three places for a hit, and cannot forget one
entry. With it, splitting English takes 6% more instructions and over half as long again.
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
from cython.cimports.tokenry.native.hashing import fold, mix
from cython.cimports.tokenry.native.memory import load64
from cython.cimports.tokenry.native.platform import prefetch
from cython.cimports.tokenry.native.pool import Pool
from cython.cimports.tokenry.native.types import isize, u32, u64
from cython.cimports.tokenry.text.output import TEXTS, Output, begin, put
from cython.cimports.tokenry.text.words.cache import (
    BLOCK,
    FIRST_BITS,
    FIRST_TEXT,
    FULL_BITS,
    KEY_LENGTH,
    KEY_PARTS,
    PART_LENGTH,
    SLOT_TOKENS,
    WIDE,
    Block,
    Blocks,
    Keys,
    Object,
    Slot,
    Slots,
)
from cython.cimports.tokenry.text.words.lexer import Lexer, LexerState, LexerStates


@cython.final
@cython.no_gc
@cython.cclass
class Cache:
    """The slots, which own their strings, and a lexer to fill them. One call has it at a time."""

    if TYPE_CHECKING:  # an array, which only the .pxd declares
        masks: Any

    def __init__(self, lexer: Lexer, bits: cython.int) -> None:
        self.lexer, self.bits, self.read = lexer, bits, 0
        self.memory = Buffer(cython.sizeof(Slot))
        # One slot is spare, so that the first can start at a multiple of its size.
        # `-address % size` is the distance to the next such multiple.
        address: cython.size_t = cython.cast(cython.size_t, self.memory.fill((1 << bits) + 1, 0))
        self.slots = cython.cast(Slots, address + -address % cython.sizeof(Slot))
        length: isize
        for length in range(KEY_LENGTH + 1):
            memset(self.masks[length].chars, 0xFF, 2 * length)

    def __dealloc__(self) -> None:
        index: isize
        for index in range(0 if self.slots == cython.NULL else 1 << self.bits):
            _release(self.slots + index)


@cython.final
@cython.no_gc
@cython.cclass
class CachedLexer:
    """Splits texts, and remembers the tokens of their snippets. It takes `Lexer`'s arguments."""

    arguments: tuple[Any, ...]
    idle: Pool  # of Cache

    def __init__(self, *arguments: Any) -> None:
        self.arguments, self.idle = arguments, Pool()

    def split(self, text: str, marks: bytearray | None, form: isize) -> list[Any]:
        """The tokens of `text`. `marks` say where they must end, and where they must not."""
        state = cython.declare(LexerState)
        state.data, state.kind, state.length = PyUnicode_DATA(text), PyUnicode_KIND(text), len(text)
        state.marks, state.window_start, state.window_end = cython.NULL, 0, 0
        if marks is not None:
            state.marks = marks
        output: Output = begin(text, form)
        cache: Cache = self.idle.take() or Cache(Lexer(*self.arguments), FIRST_BITS)
        cache.read += state.length
        if cache.bits < FULL_BITS and cache.read >= FIRST_TEXT:
            cache = Cache(cache.lexer, FULL_BITS)
        memset(state.retry_at, 0, len(cache.lexer.kinds) * cython.sizeof(isize))
        at: isize = 0
        while at < state.length:
            at = _block(cache.lexer, cache, cython.address(state), output, at)
            PyErr_CheckSignals()
        self.idle.put(cache)
        return output.found


@cython.cfunc
def _block(lexer: Lexer, cache: Cache, state: LexerStates, output: Output, base: isize) -> isize:
    """Output the tokens of the whole snippets in the block at `base`, and say where to go on."""
    block = cython.declare(Block)
    size: isize = min(BLOCK, state.length - base)
    edges: isize = _find_snippets(lexer, state, base, size, cython.address(block))
    if edges == 1 and block.edges[0] == 0:  # one snippet fills the block
        return _lex(lexer, state, output, base, cython.NULL)
    _find_slots(cache, cython.address(block), edges // 2)
    done: isize = base
    index: isize
    for index in range(edges // 2):
        start: isize = base + block.edges[2 * index]
        length: isize = base + block.edges[2 * index + 1] - start
        key: Keys = block.keys + index
        slot: Slots = block.slots[index]
        if start < done:  # part of a token that holds a space
            continue
        if slot == cython.NULL or _is_marked(state, start, start + length):
            done = _lex(lexer, state, output, start, cython.NULL)
        elif slot.length != length or _differs(slot, key):
            done = _lex_and_store(lexer, state, output, start, key, slot)
        else:
            _output_cached(lexer, output, start, slot)
    # After an odd number of edges, the last snippet goes on, so the next block starts with it.
    return max(done, base + (block.edges[edges - 1] if edges % 2 else size))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _find_snippets(
    lexer: Lexer, state: LexerStates, base: isize, size: isize, block: Blocks
) -> isize:
    """Fill in the block's characters and edges, and count the edges.

    Every place is written down as an edge, and counted only if white space starts or ends there.
    That needs no branch. At the end of the text, the last snippet gets its end too.
    """
    classes: cython.p_const_uchar = cython.cast(cython.p_uchar, lexer.matcher.classes.data)
    space: u32 = lexer.space
    kind: cython.int = state.kind
    data: cython.p_void = state.data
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
    return count + (count % 2 and base + size == state.length)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _find_slots(cache: Cache, block: Blocks, count: isize) -> cython.void:
    """Fill in each snippet's key, and the slot that has it or should take it, or else NULL."""
    index: isize
    part: isize
    for index in range(count):
        start: isize = block.edges[2 * index]
        length: isize = block.edges[2 * index + 1] - start
        if length > KEY_LENGTH or _is_long_number(block.chars + start, length):
            block.slots[index] = cython.NULL
            continue
        mask: Keys = cache.masks + length
        hash: u64 = 0
        for part in range(KEY_PARTS):
            chars: u64 = load64(block.chars + start + PART_LENGTH * part) & mask.parts[part]
            block.keys[index].parts[part] = chars
            hash = mix(fold(hash) ^ chars)
        # The hash's high bits choose a slot, and `& ~1` moves to the first slot of its pair.
        block.slots[index] = cache.slots + (hash >> 64 - cache.bits & ~1)
        prefetch(block.slots[index])
        prefetch(block.slots[index] + 1)
    for index in range(count):
        # Move on to the second slot if the first holds another snippet, without a branch.
        slot: Slots = block.slots[index]
        if slot != cython.NULL:
            block.slots[index] += (slot.length != 0) & _differs(slot, block.keys + index)
            prefetch(block.slots[index].strings[0])


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_long_number(chars: cython.p_ushort, length: isize) -> cython.bint:
    """Whether a snippet looks like one, as `-273.15,` does: by its second and its sixth place."""
    return ord("0") <= chars[1] <= ord("9") and length > 5 and chars[5] <= ord("9")


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _differs(slot: Slots, key: Keys) -> cython.bint:
    """Whether a slot holds another key. XOR is 0 only for equal parts, so one test does for all."""
    difference: u64 = 0
    part: isize
    for part in range(KEY_PARTS):
        difference |= slot.key.parts[part] ^ key.parts[part]
    return difference != 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _release(slot: Slots) -> cython.void:
    """Give up a slot's references to its strings."""
    index: isize
    for index in range(slot.count):
        Py_XDECREF(slot.strings[index])


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_marked(state: LexerStates, start: isize, end: isize) -> cython.bint:
    """Whether a model or a dictionary has decided any place in or around a snippet."""
    at: isize
    for at in range(start, start if state.marks == cython.NULL else end + 1):
        if state.marks[at]:
            return True
    return False


@cython.cfunc
@cython.inline
def _output_cached(lexer: Lexer, output: Output, start: isize, slot: Slots) -> cython.int:
    """Output the tokens that a slot holds, for its snippet at `start`."""
    index: isize
    if output.form == TEXTS:
        for index in range(slot.count):
            if not lexer.rules[slot.rules[index]].dropped:
                output.found.append(cython.cast(object, slot.strings[index]))
        return 0
    at: isize = start
    for index in range(slot.count):
        _output(lexer, output, at, start + slot.ends[index], slot.rules[index])
        at = start + slot.ends[index]
    return 0


@cython.cfunc
def _lex_and_store(
    lexer: Lexer, state: LexerStates, output: Output, start: isize, key: Keys, slot: Slots
) -> isize:
    """Output a snippet's tokens, and keep them in `slot` if they would be the same anywhere."""
    fresh = cython.declare(Slot)
    fresh.count = state.uncacheable = 0
    found: list[Any] = output.found
    before: isize = len(found)
    end: isize = _lex(lexer, state, output, start, cython.address(fresh))
    index: isize
    for index in range(KEY_LENGTH):
        state.uncacheable |= key.chars[index] == WIDE
    if state.uncacheable:
        return end
    # The strings that were just output serve for the slot too, unless one was dropped.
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
def _lex(lexer: Lexer, state: LexerStates, output: Output, start: isize, record: Slots) -> isize:
    """Output the tokens up to the next white space that lies between two, and give its place.

    Their ends and rules are also written to `record`, unless that is NULL.
    """
    at: isize = start
    end: isize = lexer.token(state, at)
    while end > at:
        _output(lexer, output, at, end, state.rule)
        if record != cython.NULL and record.count < SLOT_TOKENS:
            record.ends[record.count], record.rules[record.count] = end - start, state.rule
            record.count += 1
        else:
            state.uncacheable = True
            if at // 65536 != end // 65536:  # a huge text may have no white space at all
                PyErr_CheckSignals()
        at, end = end, lexer.token(state, end)
    return at


@cython.cfunc
@cython.inline
def _output(lexer: Lexer, output: Output, start: isize, end: isize, rule: isize) -> cython.int:
    if not lexer.rules[rule].dropped:
        put(output, start, end, lexer.kinds[rule])
    return 0
