"""A bounded map from a snippet's bytes to its output. The plain version is a dict that may forget.

Nearly every look-up is of a short word that has been seen, so a hit must read one slot and no more:

- A snippet of up to SHORT bytes is its own 16-byte key, and up to INLINE values lie in the slot
  beside it. For " the" the key is `20 74 68 65`, eleven zeros, and its size, `04`.
- A longer snippet's key is a hash. Its bytes, and any snippet's further values, go to the arena, a
  buffer that only grows. The slot's key then has the flag SPILLED, so it never equals a quick key.
- A key has two possible slots, which share a line of the processor's cache. The worker's quick
  look-up tries only the first, the key's *home*. A key that `find` meets in the other moves home,
  and a new key replaces the other. So frequent snippets stay at home, and rare ones are forgotten.

A small table grows fourfold when it is a third full. A large one waits until it is three quarters
full, since fresh memory costs more than the snippets that it forgets meanwhile. When the arena is
full, both start again. A free slot is all zeros, which no key is, since its last byte holds a size
or a flag.
"""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

import cython
from cython.cimports.libc.string import memset
from cython.cimports.tokenry.engine.runtime.cache import (
    HASHED,
    INLINE,
    MASKS,
    SHORT,
    SPILLED,
    Key,
    Slot,
    Slots,
    flags_of,
    hash_key,
    home_of,
    put,
    with_flags,
)
from cython.cimports.tokenry.native.buffer import Buffer, room
from cython.cimports.tokenry.native.memory import copy_chunks
from cython.cimports.tokenry.native.platform import prefetch
from cython.cimports.tokenry.native.slab import Slab
from cython.cimports.tokenry.native.types import isize, u32, u32p
from cython.cimports.tokenry.native.vectors import Vector16, v16_and, v16_load, v16_store

# The table takes 32 MB at most (48 while it grows), and the arena a quarter as much.
MAX_BITS = 20
FEWEST_BITS = cython.declare(cython.const[cython.int], 12)
LARGE_BITS = cython.declare(cython.const[cython.int], 17)  # 4 MB
_UNSPILLED = cython.declare(Key, Key(-1, ~with_flags(Key(0, 0), SPILLED).high))  # a mask


@cython.final
@cython.cclass
class Cache:
    """It has at most `2 ** max_bits` slots, and starts with the `prepared` ones of another."""

    def __init__(self, max_bits: int = MAX_BITS, prepared: Buffer | None = None) -> None:
        self.memory, self.spare, self.arena = Slab(), Slab(), Buffer(4)
        self.max_bits = max_bits
        count: isize = 0 if prepared is None else prepared.length
        bits: cython.int = min(_bits_for(count), max_bits)
        if prepared is None:
            self.allocate(bits)
        else:
            with cython.nogil:  # this takes milliseconds, and each thread of a batch does it
                self.allocate(bits)
                _put_all(self, cython.cast(Slots, prepared.data), count)
        size: isize
        for size in range(MASKS):
            # The key of an empty or a long snippet is a stand-in, which no slot has.
            is_short: cython.bint = 0 < size <= SHORT
            memset(cython.address(self.masks[size].kept), 0xFF, size if is_short else 0)
            self.masks[size].tag = with_flags(Key(0, 0), size if is_short else HASHED)

    def whole_slots(self) -> Buffer:
        """A copy of the slots that have nothing in the arena, in the table's order.

        Unused values are cleared: they may be stale memory, and the copy may go to a file.
        """
        slots: Buffer = Buffer(cython.sizeof(Slot))
        index: isize
        for index in range(1 << self.bits):
            slot: Slots = self.slots + index
            if slot.key.high and not flags_of(slot.key) & SPILLED:
                memset(slot.values + slot.count, 0, 4 * (INLINE - slot.count))
                slots.append(slot, 1)
        return slots

    def allocate(self, bits: cython.int) -> cython.int:
        """Start an empty table. The old one stays readable, as `spare`."""
        self.slots = cython.cast(Slots, self.spare.renew(cython.sizeof(Slot) << bits))
        self.memory.data, self.spare.data = self.spare.data, self.memory.data
        self.memory.size, self.spare.size = self.spare.size, self.memory.size
        self.bits, self.count = bits, 0
        return 0

    def reserve(self, count: isize) -> cython.int:
        """Grow, if need be, to the size that suits this many snippets."""
        return self.grow(_bits_for(count))

    def make_room(self, more: isize) -> cython.int:
        """Grow if the table is too full for some more snippets."""
        most: isize = (3 << self.bits) // 4 if self.bits >= LARGE_BITS else (1 << self.bits) // 3
        return self.grow(self.bits + 2) if self.count + more > most else 0

    def grow(self, bits: cython.int) -> cython.int:
        """Move to a larger table of `2 ** bits` slots, as far as `max_bits` allows."""
        slots: Slots = self.slots
        old: cython.int = self.bits
        if min(bits, self.max_bits) > old:
            self.allocate(min(bits, self.max_bits))
            _put_all(self, slots, 1 << old)
            self.spare.release()
        return 0

    def spill(
        self,
        home: Slots,
        key: Key,
        text: cython.p_const_uchar,
        size: isize,
        values: cython.p_const_uint,
        count: u32,
    ) -> cython.int:
        """Keep a snippet whose bytes or values do not fit a slot."""
        capacity: isize = 2 << self.max_bits  # in 32-bit numbers
        needed: isize = count + ((size + 3) // 4 if size > SHORT else 0)
        if needed > capacity // 16:  # a few such snippets would empty the cache
            return 0
        if self.arena.length + needed > capacity:
            self.arena.length = self.count = 0
            memset(self.slots, 0, cython.sizeof(Slot) << self.bits)
        slot = cython.declare(Slot)
        memset(slot.values, 0, cython.sizeof(slot.values))
        slot.key, slot.count, slot.values[0] = with_flags(key, SPILLED), count, self.arena.length
        target: u32p = cython.cast(u32p, room(self.arena, needed))
        copy_chunks(target, values, 4 * count)
        if size > SHORT:
            copy_chunks(target + count, text, size)
        self.arena.length += needed
        put(self, home, slot)
        return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _put_all(cache: Cache, slots: Slots, count: isize) -> cython.void:
    """Take in the slots of another table. Hashes' high bits choose slots, so they come in order."""
    unspilled: Vector16 = v16_load(cython.address(_UNSPILLED))
    key = cython.declare(Key)
    index: isize
    for index in range(count):
        if slots[index].key.high:
            v16_store(
                cython.address(key), v16_and(v16_load(cython.address(slots[index].key)), unspilled)
            )
            home: Slots = home_of(cache, hash_key(cython.address(key)))
            prefetch(home + 128)
            put(cache, home, slots[index])


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _bits_for(count: isize) -> cython.int:
    """The size of the smallest table that this many snippets leave over half empty."""
    bits: cython.int = FEWEST_BITS
    while 2 * count >= 1 << bits and bits < 30:
        bits += 1
    return bits
