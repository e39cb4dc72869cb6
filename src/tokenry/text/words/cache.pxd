from cpython.object cimport PyObject

from tokenry.native.buffer cimport Buffer
from tokenry.native.types cimport u8, u16, u64
from tokenry.text.words.lexer cimport Lexer

cdef enum:
    BLOCK = 512  # characters
    KEY_LENGTH = 16
    SLOT_TOKENS = 3
    SLOT_BITS = 17
    WIDE = 0xFFFF  # stands for any character that a key cannot hold

cdef union Key:  # a snippet, padded with zeros
    u16 chars[KEY_LENGTH]
    u64 words[4]

cdef struct Slot:  # a snippet and its tokens, in one cache line
    Key key
    PyObject* strings[SLOT_TOKENS]  # owned
    u8 ends[SLOT_TOKENS]
    u8 rules[SLOT_TOKENS]
    u8 count
    u8 length

cdef struct Block:
    u16 chars[BLOCK + KEY_LENGTH]
    u16 edges[BLOCK + 2]  # the start and end of each snippet
    Key keys[BLOCK]
    Slot* slots[BLOCK]

ctypedef PyObject* Object
ctypedef Key* Keys
ctypedef Slot* Slots
ctypedef Block* Blocks


cdef class Scanner:
    cdef Lexer lexer
    cdef Buffer memory
    cdef Slot* slots
    cdef Key masks[KEY_LENGTH + 1]
