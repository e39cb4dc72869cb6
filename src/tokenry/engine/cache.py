"""A bounded map from a snippet's bytes to its output.

The fast path looks only at a key's home slot, so a key that is found further on is moved there:
frequent snippets end up at home. The table grows as it fills, and starts again when it cannot.
"""

import cython
from cython.cimports.libc.string import memcmp, memcpy
from cython.cimports.tokenry.engine.buffer import Buffer, room, swap
from cython.cimports.tokenry.engine.cache import (
    INLINE,
    SHORT,
    Key,
    Shape,
    Slot,
    Slots,
    differs,
    hash_key,
)
from cython.cimports.tokenry.engine.native import isize, u32, u32p

# The table takes 32 MB at most (40 while it grows), and the arena 16 MB.
MAX_BITS = 20
ARENA_WORDS = cython.declare(cython.const[isize], 4 << 20)
# A key lies within this many slots of its home or is not kept, so no text makes look-ups slow.
REACH = cython.declare(cython.const[isize], 24)


@cython.final
@cython.cclass
class Cache:
    def __init__(self, max_bits: int = MAX_BITS) -> None:
        self.memory, self.spare = Buffer(cython.sizeof(Slot)), Buffer(cython.sizeof(Slot))
        self.arena = Buffer(4)
        self.bits = 0
        self.max_bits = max_bits
        self.allocate(min(12, max_bits))
        size: isize
        for size in range(SHORT + 2):
            shape = (b"\xff" * size).ljust(23, b"\0") + bytes([size])
            if size > SHORT:
                shape = bytes(16) + b"\xff" * 8
            memcpy(self.shapes + size, cython.cast(cython.p_char, shape), cython.sizeof(Shape))

    def allocate(self, bits: cython.int) -> cython.int:
        """Start an empty table, with no slot across two cache lines."""
        if bits != self.bits:  # the old table stays readable, as `spare`
            self.spare.fill((1 << bits) + REACH + 1, 0)
            swap(self.memory, self.spare)
        else:
            self.memory.fill(self.memory.length, 0)
        data: cython.size_t = cython.cast(cython.size_t, self.memory.data)
        self.slots = cython.cast(Slots, (data + 31) & ~cython.cast(cython.size_t, 31))
        self.bits = bits
        self.count = 0
        return 0

    def find(
        self, key: Key, text: cython.p_const_uchar, size: isize, count: u32p
    ) -> cython.p_const_uint:
        """The words of a snippet, valid until the next call, or NULL. Sets `count`."""
        home: Slots = self.slots + (hash_key(key) >> (64 - self.bits))
        slot: Slots = home
        while differs(slot.key, key):
            if not slot.key.high or slot == home + REACH - 1:
                return cython.NULL
            slot += 1
        if slot != home and _reaches(self, home.key, slot):
            home[0], slot[0], slot = slot[0], home[0], home
        count[0] = slot.count
        if size <= SHORT and slot.count <= INLINE:
            return slot.words
        words: u32p = cython.cast(u32p, self.arena.data) + slot.words[0]
        if size > SHORT and memcmp(words + slot.count, text, size):
            return cython.NULL
        return words

    def store(
        self,
        key: Key,
        text: cython.p_const_uchar,
        size: isize,
        words: cython.p_const_uint,
        count: u32,
    ) -> cython.int:
        needed: isize = count + (size + 3) // 4 if size > SHORT else count * (count > INLINE)
        if self.bits < self.max_bits and self.count * 3 > 1 << self.bits:
            _grow(self)
        if self.count * 3 > 2 << self.bits or self.arena.length + needed > ARENA_WORDS:
            if needed * 64 > ARENA_WORDS:
                return 0
            self.arena.length = 0
            self.allocate(self.bits)
        slot: Slots = _claim(self, key)
        if not slot:
            return 0
        slot.count = count
        target: u32p = slot.words
        if needed:
            slot.words[0] = self.arena.length
            target = cython.cast(u32p, room(self.arena, needed))
            self.arena.length += needed
            memcpy(target + count, text, size * (size > SHORT))
        index: isize
        for index in range(count):
            target[index] = words[index]
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _reaches(cache: Cache, key: Key, slot: Slots) -> cython.bint:
    return slot < cache.slots + (hash_key(key) >> (64 - cache.bits)) + REACH


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _claim(cache: Cache, key: Key) -> Slots:
    """Give the key a free slot. NULL if it has one already, or none is in reach."""
    slot: Slots = cache.slots + (hash_key(key) >> (64 - cache.bits))
    _: isize
    for _ in range(REACH):
        if not slot.key.high:
            slot.key = key
            cache.count += 1
            return slot
        if not differs(slot.key, key):
            break
        slot += 1
    return cython.NULL


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _grow(cache: Cache) -> cython.int:
    slots: Slots = cache.slots
    count: isize = (1 << cache.bits) + REACH
    cache.allocate(min(cache.bits + 2, cache.max_bits))
    index: isize
    for index in range(count):
        if slots[index].key.high:
            slot: Slots = _claim(cache, slots[index].key)
            if slot:
                slot[0] = slots[index]
    return cache.spare.resize(0)
