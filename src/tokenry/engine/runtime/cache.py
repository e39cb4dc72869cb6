"""A bounded map from a snippet's bytes to its output. The plain version is a dict that may forget.

Nearly every look-up is of a short word that has been seen, so a hit must read one slot and no more:

- A snippet of up to SHORT bytes is its own 16-byte key, and up to INLINE values lie in the slot
  beside it. For " the" the key is `20 74 68 65`, eleven zeros, and its size, `04`.
- A longer snippet's key is a hash. Its bytes, and any snippet's further values, go to the arena, a
  buffer that only grows. The slot's key then has the flag SPILLED, so it never equals a quick key.
- A key has two possible slots, which share a line of the processor's cache. The worker's quick
  look-up tries only the first, the key's *home*. A key that `find` meets in the other moves home,
  and a new key replaces the other. So frequent snippets stay at home, and rare ones are forgotten.

The table grows fourfold when it is a third full. When the arena is full, both start again. A free
slot is all zeros, which no key is, since its last byte holds a size or a flag.
"""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

import cython
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.tokenry.engine.runtime.cache import (
    INLINE,
    LONG,
    SHAPES,
    SHORT,
    SPILLED,
    Key,
    Shapes,
    Slot,
    Slots,
    differs,
    home_of,
    other_slot,
    with_flags,
)
from cython.cimports.tokenry.native.buffer import Buffer, room
from cython.cimports.tokenry.native.memory import copy_chunks
from cython.cimports.tokenry.native.platform import prefetch
from cython.cimports.tokenry.native.slab import Slab
from cython.cimports.tokenry.native.types import isize, u32, u32p

# The table takes 32 MB at most (40 while it grows), and the arena 8 MB.
MAX_BITS = 20


@cython.final
@cython.cclass
class Cache:
    def __init__(self, max_bits: int = MAX_BITS) -> None:
        self.memory, self.spare = Slab(), Slab()
        self.arena = Buffer(4)
        self.bits = 0
        self.max_bits = max_bits
        self.allocate(min(12, max_bits))
        size: isize
        for size in range(SHAPES):
            is_short: cython.bint = 0 < size <= SHORT
            shape: Shapes = self.shapes + size
            memset(cython.address(shape.mask), 0xFF, size if is_short else 0)
            shape.tag = with_flags(Key(0, 0), size if is_short else LONG).high

    def allocate(self, bits: cython.int) -> cython.int:
        """Start an empty table. The old one stays readable, as `spare`."""
        self.slots = cython.cast(Slots, self.spare.renew(cython.sizeof(Slot) << bits))
        self.memory.data, self.spare.data = self.spare.data, self.memory.data
        self.memory.size, self.spare.size = self.spare.size, self.memory.size
        self.bits = bits
        self.count = 0
        return 0

    def store(
        self,
        key: Key,
        text: cython.p_const_uchar,
        size: isize,
        values: cython.p_const_uint,
        count: u32,
    ) -> cython.int:
        """Keep a snippet's values. `text` and `values` lie in Buffers."""
        if self.count * 3 > 1 << self.bits and self.bits < self.max_bits:
            _grow(self)
        slot = cython.declare(Slot)
        slot.key, slot.count = key, count
        memcpy(slot.values, values, 4 * INLINE)
        if size > SHORT or count > INLINE:
            capacity: isize = 2 << self.max_bits
            needed: isize = count + (size + 3) // 4 * (size > SHORT)
            if needed > capacity // 16:
                return 0
            if self.arena.length + needed > capacity:
                self.arena.length = self.count = 0
                memset(self.slots, 0, cython.sizeof(Slot) << self.bits)
            slot.key, slot.values[0] = with_flags(key, SPILLED), self.arena.length
            target: u32p = cython.cast(u32p, room(self.arena, needed))
            copy_chunks(target, values, 4 * count)
            if size > SHORT:
                copy_chunks(target + count, text, size)
            self.arena.length += needed
        _put(self, cython.address(slot))
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _put(cache: Cache, new: Slots) -> cython.void:
    slot: Slots = home_of(cache, new.key)
    if slot.key.high and differs(slot.key, new.key):
        slot = other_slot(slot)
    cache.count += not slot.key.high
    slot[0] = new[0]


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _grow(cache: Cache) -> cython.int:
    slots: Slots = cache.slots
    bits: cython.int = cache.bits
    cache.allocate(min(bits + 2, cache.max_bits))
    index: isize
    for index in range(1 << bits):
        # A slot is chosen by a hash's high bits, so the keys go to the new table in order.
        prefetch(cache.slots + ((index + 64) << (cache.bits - bits)))
        if slots[index].key.high:
            _put(cache, slots + index)
    cache.spare.release()
    return 0
