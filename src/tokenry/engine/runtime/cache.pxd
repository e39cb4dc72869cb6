from tokenry.native.vectors cimport (
    Vector, v16_load, v_first32, v_multiply32, v_pair_sums32, v_products16, v_splat32, v_widen
)
from libc.string cimport memcpy

from tokenry.native.buffer cimport Buffer
from tokenry.native.hashing cimport hash_bytes
from tokenry.native.memory cimport same_bytes
from tokenry.native.slab cimport Slab
from tokenry.native.types cimport isize, u8, u32, u64

cdef enum:
    SHORT = 15  # a snippet of at most this many bytes is its own key
    LONGEST = 120  # a longer snippet is not worth keeping
    INLINE = 3  # a slot holds this many values; more go to the arena
    MASKS = SHORT + 2  # one for each size from 0, and one for all the longer snippets

cdef enum:  # flags in a key's last byte, above the size of a short snippet
    FIRST = 0x10  # the snippet starts its document, and the tokenizer minds that
    HASHED = 0x20  # the key is a hash, and the snippet's bytes are in the arena
    SPILLED = 0x40  # only in a slot: its values are in the arena
    LAST = 0x80  # the snippet ends its document, and with a blank

cdef struct Key:  # 16 bytes, the last of which is the highest of `high`
    u64 low
    u64 high

cdef struct Slot:  # the values come first, so that copying 32 bytes from them stays in the slot
    u32[INLINE] values  # if it is SPILLED, the first is their place in the arena
    u32 count
    Key key

cdef struct KeyMask:  # the key of a snippet of one size is `text & kept | tag`
    Key kept
    Key tag

ctypedef Slot* Slots


cdef class Cache:
    cdef Slab memory, spare
    cdef Buffer arena  # of 32-bit numbers: a snippet's values, and then its bytes if it is long
    cdef Slot* slots
    cdef int bits, max_bits
    cdef isize count
    cdef KeyMask[MASKS] masks
    cdef int allocate(self, int bits) except -1 nogil
    cdef int reserve(self, isize count) except -1 nogil
    cdef int make_room(self, isize more) except -1 nogil
    cdef int grow(self, int bits) except -1 nogil
    cdef int spill(self, Slot* home, Key key, const u8* text, isize size, const u32* values, u32 count) except -1 nogil


cdef inline bint is_blank(u8 byte) noexcept nogil:
    return (byte == ord(" ")) | (byte == ord("\t"))


cdef inline Key with_flags(Key key, u64 flags) noexcept nogil:
    return Key(key.low, key.high | flags << 56)


cdef inline u8 flags_of(Key key) noexcept nogil:
    return key.high >> 56


cdef inline Key hashed_key(const u8* text, isize size, u8 flags) noexcept nogil:
    # Snippets over LONGEST are never stored, so only their start is hashed.
    size = min(size, <isize>LONGEST + 1)
    return with_flags(Key(hash_bytes(text, size, 0), size), HASHED | flags)


cdef inline Vector hash_keys(Vector a, Vector b, Vector c, Vector d) noexcept nogil:
    # The 32-bit hashes of the keys in four vectors. A key is read as eight 16-bit numbers, each of
    # which gets a factor of its own. Their sum is then spread by Fibonacci hashing.
    cdef const char* odd = b"\x4f\xeb\xd5\x27\x3d\xae\xb3\x62\x15\x7c\x4b\x9f\xb9\x59\x37\x8e"
    cdef Vector factors = v_widen(v16_load(odd))
    cdef Vector first = v_pair_sums32(v_products16(a, factors), v_products16(b, factors))
    cdef Vector second = v_pair_sums32(v_products16(c, factors), v_products16(d, factors))
    return v_multiply32(v_pair_sums32(first, second), v_splat32(0x9E3779B9U))


cdef inline u32 hash_key(const Key* key) noexcept nogil:
    cdef Vector wide = v_widen(v16_load(key))
    return v_first32(hash_keys(wide, wide, wide, wide))


cdef inline u64 differs(Key a, Key b) noexcept nogil:
    return (a.low ^ b.low) | (a.high ^ b.high)


cdef inline Slot* home_of(Cache cache, u32 hash) noexcept nogil:
    return cache.slots + (hash >> (32 - cache.bits))


cdef inline Slot* other_slot(Slot* slot) noexcept nogil:
    # The table starts a page, so flipping this bit gives the other half of a cache line.
    return <Slot*>(<size_t>slot ^ sizeof(Slot))


cdef inline bint holds(Slot* slot, Key key) noexcept nogil:
    return not differs(with_flags(slot.key, SPILLED), with_flags(key, SPILLED))


cdef inline void put(Cache cache, Slot* slot, Slot new) noexcept nogil:
    # `slot` is its home. It goes there if that is free or has the same key, and else in the other
    # slot, with no branch.
    cdef bint is_taken = (slot.key.high != 0) & (differs(slot.key, new.key) != 0)
    slot = <Slot*>(<size_t>slot ^ is_taken * sizeof(Slot))
    cache.count += not slot.key.high
    slot[0] = new


cdef inline int store(Cache cache, Slot* home, Key key, const u8* text, isize size, const u32* values, u32 count) except -1 nogil:
    # Keeps a snippet's values. `text` and `values` lie in Buffers.
    if (size > SHORT) | (count > INLINE):
        return cache.spill(home, key, text, size, values, count)
    cdef Slot slot
    memcpy(slot.values, values, sizeof(slot.values))
    slot.key, slot.count = key, count
    put(cache, home, slot)
    return 0


cdef inline void drop(Cache cache, Key key) noexcept nogil:
    cdef Slot* slot = home_of(cache, hash_key(&key))
    cdef int turn
    for turn in range(2):
        slot = other_slot(slot)
        if holds(slot, key):
            slot.key = Key(0, 0)
            cache.count -= 1


cdef inline const u32* likely_values(Cache cache, Slot* home, Key key) noexcept nogil:
    # What `find` will read in the arena, for prefetching. It is chosen with no branch.
    cdef Slot* slot = <Slot*>(<size_t>home ^ (not holds(home, key)) * sizeof(Slot))
    return <u32*>cache.arena.data + slot.values[0] * <u32>(not differs(slot.key, with_flags(key, SPILLED)))


cdef inline const u32* find(Cache cache, Slot* home, Key key, const u8* text, isize size) noexcept nogil:
    # The values of a snippet, which is then at home, or NULL. They are valid until the next call.
    cdef Slot* other = other_slot(home)
    if not holds(home, key):
        if not holds(other, key):
            return NULL
        home[0], other[0] = other[0], home[0]
    if not differs(home.key, key):
        return home.values
    cdef u32* values = <u32*>cache.arena.data + home.values[0]
    if size > SHORT and not same_bytes(<u8*>(values + home.count), text, size):
        return NULL
    return values
