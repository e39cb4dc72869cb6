"""A hash table from a token's characters to its id."""

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.tokenry.engine.buffer import Buffer, room
from cython.cimports.tokenry.engine.models.lexicon import Entry, Word, hash_word
from cython.cimports.tokenry.engine.native import i32, isize, u32, u64


@cython.final
@cython.cclass
class Lexicon:
    def __init__(self, capacity: int) -> None:
        bits = (capacity * 2 + 1).bit_length()
        self.memory, self.records = Buffer(cython.sizeof(Entry)), Buffer(4, 1 << 31)
        self.entries = cython.cast(cython.pointer[Entry], self.memory.fill((1 << bits) + 1, 0))
        self.records.fill(1, 0)
        self.shift = 64 - bits
        self.mask = (1 << bits) - 1
        self.longest = 0

    def add(
        self, chars: cython.p_const_uint, length: isize, id: i32, special: cython.bint
    ) -> cython.int:
        """`chars` lie in a Buffer. At most `capacity` tokens may be added."""
        hash: u64 = hash_word(chars, length)
        slot: u32 = hash >> self.shift
        while self.entries[slot].place:
            slot = (slot + 1) & self.mask
        self.entries[slot] = Entry(tag=cython.cast(u32, hash), place=self.records.length)
        words: isize = 3 + length
        word: cython.pointer[Word] = cython.cast(cython.pointer[Word], room(self.records, words))
        word[0] = Word(id=id, length=length, special=special)
        memcpy(word + 1, chars, 4 * length)
        self.records.length += words
        self.longest = max(self.longest, length)
        return 0
