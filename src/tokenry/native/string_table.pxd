from libc.string cimport memcmp

from tokenry.native.buffer cimport Buffer
from tokenry.native.hashing cimport fold, hash_bytes, mix
from tokenry.native.memory cimport load64
from tokenry.native.platform cimport prefetch
from tokenry.native.strings cimport Strings
from tokenry.native.types cimport isize, u8, u32, u64

cdef enum:
    HEAD = 16  # the bytes of a string that its entry holds itself
    MOST_QUERIES = 128  # that are prepared together

cdef struct Entry:
    u64[2] head  # padded with zeros
    u64 value
    u32 start  # of the whole string, in `text`
    u32 size

cdef struct Query:  # the caller sets the first three fields, and `prepare` the others
    const u8* text  # in a Buffer
    isize size
    u64 value  # for the caller's own use
    u64[2] head
    u64 hash

ctypedef Entry* Entries
ctypedef Query* Queries


cdef class StringTable:
    cdef Buffer entries, text, slots
    cdef int bits
    cdef u64 seed
    cdef int reserve(self, isize capacity) except -1 nogil
    cdef Entry* add(self, Query* query, u64* slot) except NULL nogil
    cdef int add_numbered(self, Strings strings) except -1


cdef inline u8* text_of(StringTable table, Entry* entry) noexcept nogil:
    return <u8*>table.text.data + entry.start


cdef inline void digest(Query* query, u64 seed) noexcept nogil:
    # Fills in the head and the hash. The mask is a window on HEAD bytes of 0xFF and HEAD zeros.
    cdef const char* masks = (
        b"\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff"
        b"\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
    )
    cdef const char* mask = masks + HEAD - min(query.size, <isize>HEAD)
    cdef u64 low = load64(query.text) & load64(mask), high = load64(query.text + 8) & load64(mask + 8)
    cdef u64 hash = mix((low ^ seed) + query.size)
    if query.size > HEAD:
        hash ^= hash_bytes(query.text + HEAD, query.size - HEAD, seed)
    query.head[0], query.head[1] = low, high
    query.hash = mix(fold(hash) ^ (mix(high) >> 5))


cdef inline void prepare(StringTable table, Query* queries, isize count) noexcept nogil:
    # Hashes the queries, and starts fetching their slots and then their entries, all at once.
    cdef u64* slots = <u64*>table.slots.data
    cdef int shift = 64 - table.bits
    cdef isize at
    for at in range(count):
        digest(queries + at, table.seed)
        prefetch(slots + (queries[at].hash >> shift))
    for at in range(count):
        prefetch(entry_in(table, slots[queries[at].hash >> shift]))


cdef inline Entry* entry_in(StringTable table, u64 slot) noexcept nogil:
    return <Entry*>table.entries.data + <u32>slot - 1


cdef inline u64* slot_for(StringTable table, Query* query) noexcept nogil:
    # The slot that holds a prepared query's string, or else the free one where it belongs.
    cdef u64* slots = <u64*>table.slots.data
    cdef isize place = query.hash >> (64 - table.bits)
    cdef Entry* entry
    while slots[place]:
        entry = entry_in(table, slots[place])
        if (
            slots[place] >> 32 == <u32>query.hash
            and not ((entry.head[0] ^ query.head[0]) | (entry.head[1] ^ query.head[1]))
            and entry.size == query.size
            and (query.size <= HEAD or not memcmp(text_of(table, entry), query.text, query.size))
        ):
            break
        place = (place + 1) & (table.slots.length - 1)
    return slots + place


cdef inline Entry* find(StringTable table, Query* query) noexcept nogil:
    # The entry of a prepared query's string, or NULL.
    cdef u64 slot = slot_for(table, query)[0]
    return entry_in(table, slot) if slot else NULL


cdef inline Entry* insert(StringTable table, Query* query) except NULL nogil:
    # As `find`, but a new string gets an entry with the value 0. Earlier entries may then move.
    cdef u64* slot = slot_for(table, query)
    return entry_in(table, slot[0]) if slot[0] else table.add(query, slot)
