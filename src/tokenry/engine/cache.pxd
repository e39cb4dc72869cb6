from tokenry.engine.buffer cimport Buffer
from tokenry.engine.native cimport hash_bytes, isize, load64, u8, u32, u64

cdef enum:
    SHORT = 15  # a snippet of at most this many bytes is its own key
    LONGEST = 120  # a longer snippet is not worth keeping
    INLINE = 3  # a slot holds this many words; more go to the arena
    FIRST = 0x10  # in a key's last byte: the snippet starts its document
    LONG = 0x20  # there too: the key is a hash, and the snippet's bytes are in the arena

cdef struct Key:  # the bytes, zeros, and in the last byte the length and flags
    u64 low
    u64 high

cdef struct Slot:
    Key key
    u32[3] words  # or first their place in the arena
    u32 count

cdef struct Shape:  # how to make the key of a snippet of one length
    Key mask
    u64 tag

ctypedef Key* Keys
ctypedef Slot* Slots


cdef class Cache:
    cdef Buffer memory, spare, arena
    cdef Slot* slots
    cdef int bits, max_bits
    cdef isize count
    cdef Shape[17] shapes
    cdef int allocate(self, int bits) except -1 nogil
    cdef const u32* find(self, Key key, const u8* text, isize size, u32* count) noexcept nogil
    cdef int store(self, Key key, const u8* text, isize size, const u32* words, u32 count) except -1 nogil


cdef inline Key short_key(const Shape* shapes, const u8* text, isize size) noexcept nogil:
    # For a snippet that is not short, a key that no slot has.
    cdef const Shape* shape = shapes + min(size, SHORT + 1)
    return Key(load64(text) & shape.mask.low, load64(text + 8) & shape.mask.high | shape.tag)


cdef inline Key with_flags(Key key, u8 flags) noexcept nogil:
    (<u8*>&key)[15] |= flags
    return key


cdef inline Key long_key(const u8* text, isize size) noexcept nogil:
    cdef Key key = Key(hash_bytes(text, size), 0)
    (<u8*>&key)[8] = size
    return with_flags(key, LONG)


cdef inline u64 hash_key(Key key) noexcept nogil:
    return key.low * 0x9E3779B97F4A7C15ULL + key.high * 0xC2B2AE3D27D4EB4FULL


cdef inline u64 differs(Key a, Key b) noexcept nogil:
    return a.low ^ b.low | a.high ^ b.high
