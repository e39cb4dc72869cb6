"""A hash table from a token's characters to its id."""

from collections.abc import Set

import cython
from cython.cimports.tokenry.engine.buffer import Buffer, room
from cython.cimports.tokenry.engine.models.lexicon import Entry, Word, hash_word, home
from cython.cimports.tokenry.engine.native import isize, prefetch, u8p, u32, u32p, u64p
from cython.cimports.tokenry.engine.utf8 import decode_utf8


@cython.final
@cython.cclass
class Lexicon:
    def __init__(self, texts: list[bytes | None], ids: list[int], special: Set[int]) -> None:
        """Holds the tokens with these `ids`, whose UTF-8 is in `texts`."""
        bits = (len(ids) * 2 + 1).bit_length()
        self.memory, self.records = Buffer(cython.sizeof(Entry)), Buffer(4, 1 << 31)
        self.entries = cython.cast(cython.pointer[Entry], self.memory.fill((1 << bits) + 1, 0))
        self.records.fill(1, 0)
        self.shift = 64 - bits
        self.mask = (1 << bits) - 1
        self.longest = 0

        padded: Buffer = Buffer(1)
        waiting: Buffer = Buffer(8)
        hashes: u64p = cython.cast(u64p, room(waiting, 2 * len(ids)))
        index: isize
        for index, id in enumerate(ids):
            text = cython.cast(bytes, texts[id])
            padded.length = 0
            padded.append(cython.cast(cython.p_char, text), len(text))
            word: cython.pointer[Word] = cython.cast(
                cython.pointer[Word], room(self.records, 3 + len(text))
            )
            chars: u32p = cython.cast(u32p, word + 1)
            length: isize = decode_utf8(cython.cast(u8p, padded.data), len(text), chars)
            word[0] = Word(id=id, length=length, special=id in special)
            hashes[2 * index], hashes[2 * index + 1] = hash_word(chars, length), self.records.length
            self.records.length += 3 + length
            self.longest = max(self.longest, length)

        # In a pass of their own, the entries' cache misses overlap.
        for index in range(len(ids)):
            prefetch(home(self, hashes[2 * min(index + 16, len(ids) - 1)]))
            slot: u32 = hashes[2 * index] >> self.shift
            while self.entries[slot].place:
                slot = (slot + 1) & self.mask
            self.entries[slot] = Entry(cython.cast(u32, hashes[2 * index]), hashes[2 * index + 1])
