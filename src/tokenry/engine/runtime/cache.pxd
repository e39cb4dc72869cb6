from tokenry.native.buffer cimport Buffer
from tokenry.native.hashing cimport hash_bytes
from tokenry.native.memory cimport load64, same_bytes
from tokenry.native.types cimport isize, u8, u32, u64
from tokenry.native.slab cimport Slab

cdef enum:
    SHORT = 15  # a snippet of at most this many bytes is its own key
    NO_SHAPE = SHORT + 1  # this shape and the next three give a key that no slot has
    SHAPES = NO_SHAPE + 4
    SHAPE = 32  # the size of a Shape, in bytes
    LONGEST = 120  # a longer snippet is not worth keeping
    INLINE = 3  # a slot holds this many values; more go to the arena
    FIRST = 0x10  # in a key's last byte: the snippet starts its document
    LONG = 0x20  # there too: the key is a hash, and the snippet's bytes are in the arena
    LAST = 0x80  # there too: it ends its document, and with a blank
    SPILLED = 0x40  # there too, in a slot only: its values are in the arena

cdef struct Key:  # the bytes, zeros, and in the last byte the length and flags
    u64 low
    u64 high

cdef struct Slot:  # the values come first, so that a copy of 32 bytes stays inside the table
    u32[INLINE] values  # if it is SPILLED, the first is their place in the arena
    u32 count
    Key key

cdef struct Shape:  # how to make the key of a snippet of one length
    Key mask
    u64 tag
    u64 padding  # to a power of two

ctypedef Slot* Slots
ctypedef Shape* Shapes


cdef class Cache:
    cdef Slab memory, spare
    cdef Buffer arena
    cdef Slot* slots
    cdef int bits, max_bits
    cdef isize count
    cdef Shape[SHAPES] shapes  # by a snippet's size
    cdef int allocate(self, int bits) except -1 nogil
    cdef int store(self, Key key, const u8* text, isize size, const u32* values, u32 count) except -1 nogil


cdef inline Key short_key(const Shape* shape, const u8* text) noexcept nogil:
    return Key(load64(text) & shape.mask.low, (load64(text + 8) & shape.mask.high) | shape.tag)


cdef inline Key with_flags(Key key, u8 flags) noexcept nogil:
    # Sets bits in the key's last byte, whatever the processor's byte order.
    cdef const char* last_byte = b"\0\0\0\0\0\0\0\1"
    return Key(key.low, key.high | load64(last_byte) * flags)


cdef inline u8 flags_of(Key key) noexcept nogil:
    return (<u8*>&key)[15]


cdef inline Key long_key(const u8* text, isize size) noexcept nogil:
    return with_flags(Key(hash_bytes(text, size, 0), size << 8), LONG)


cdef inline u64 hash_key(Key key) noexcept nogil:
    # Two odd constants. The products do not wait for each other.
    return key.low * 0x9E3779B97F4A7C15ULL + key.high * 0xC2B2AE3D27D4EB4FULL


cdef inline u64 differs(Key a, Key b) noexcept nogil:
    return (a.low ^ b.low) | (a.high ^ b.high)


cdef inline Slot* home_of(Cache cache, Key key) noexcept nogil:
    key.high &= ~with_flags(Key(0, 0), SPILLED).high
    return cache.slots + (hash_key(key) >> (64 - cache.bits))


cdef inline Slot* other_slot(Slot* slot) noexcept nogil:
    # The table starts a page, so flipping this bit gives the other half of a cache line.
    return <Slot*>(<size_t>slot ^ sizeof(Slot))


cdef inline bint holds(Slot* slot, Key key) noexcept nogil:
    return not differs(with_flags(slot.key, SPILLED), with_flags(key, SPILLED))


cdef inline void drop(Cache cache, Key key) noexcept nogil:
    cdef Slot* slot = home_of(cache, key)
    cdef int turn
    for turn in range(2):
        slot = other_slot(slot)
        if holds(slot, key):
            slot.key = Key(0, 0)
            cache.count -= 1


cdef inline const u32* likely_values(Cache cache, Slot* home, Key key) noexcept nogil:
    # What `find` will read in the arena, for prefetching.
    cdef Slot* slot = home if holds(home, key) else other_slot(home)
    return <u32*>cache.arena.data + (slot.values[0] if holds(slot, key) else 0)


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
