from cpython.object cimport PyObject

from tokenry.native.buffer cimport Buffer
from tokenry.native.types cimport u8, u16, u64
from tokenry.text.words.lexer cimport Lexer

cdef enum:
    BLOCK = 512  # characters
    KEY_LENGTH = 16  # the most characters in a snippet that is cached
    PART_LENGTH = 4  # the characters of a key in each of its 64-bit parts
    KEY_PARTS = KEY_LENGTH // PART_LENGTH
    SLOT_TOKENS = 3  # the most tokens in a snippet that is cached
    FIRST_BITS = 10  # a cache starts with 2 ** FIRST_BITS slots
    FULL_BITS = 17  # and has 2 ** FULL_BITS once it has read FIRST_TEXT characters
    FIRST_TEXT = 4096
    WIDE = 0xFFFF  # stands for any character that a key cannot hold

cdef union Key:  # a snippet, padded with zeros
    u16 chars[KEY_LENGTH]
    u64 parts[KEY_PARTS]

cdef struct Slot:  # a snippet and its tokens, in one cache line
    Key key
    PyObject* strings[SLOT_TOKENS]  # owned
    u8 ends[SLOT_TOKENS]  # from the start of the snippet
    u8 rules[SLOT_TOKENS]
    u8 count  # of its tokens
    u8 length  # of the snippet; 0 in a free slot

cdef struct Block:
    u16 chars[BLOCK + KEY_LENGTH]  # a key is read whole, even at the block's end
    u16 edges[BLOCK + 2]  # the start and end of each snippet
    Key keys[BLOCK]
    Slot* slots[BLOCK]

ctypedef PyObject* Object
ctypedef Key* Keys
ctypedef Slot* Slots
ctypedef Block* Blocks


cdef class Cache:
    cdef Lexer lexer
    cdef Buffer memory
    cdef Slot* slots
    cdef int bits
    cdef u64 read  # characters so far
    cdef Key masks[KEY_LENGTH + 1]  # by length: all ones in that many characters
