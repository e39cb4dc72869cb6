"""A hash table from a token's characters to its id, for BPE that takes such a piece whole."""

from collections.abc import Set

import cython
from cython.cimports.tokenry.engine.buffer import Buffer, room
from cython.cimports.tokenry.engine.models.lexicon import (
    Entry,
    Word,
    filter_of,
    hash_word,
    home,
    tag_of,
)
from cython.cimports.tokenry.engine.models.texts import Text, Texts, text_of
from cython.cimports.tokenry.engine.native import isize, prefetch, u8p, u32, u32p, u64p
from cython.cimports.tokenry.engine.slab import Slab
from cython.cimports.tokenry.engine.utf8 import decode_utf8


@cython.final
@cython.cclass
class Lexicon:
    def __init__(self, texts: Texts, special: Set[int]) -> None:
        count: isize = texts.count
        bits = int(count * 2 + 1).bit_length()
        self.memory, self.records = Slab(), Buffer(4, 1 << 31)
        self.entries = cython.cast(
            cython.pointer[Entry], self.memory.renew(cython.sizeof(Entry) << bits)
        )
        self.records.fill(1, 0)
        room(self.records, 3 * count + texts.memory.length)
        self.shift, self.mask, self.longest = 64 - bits, (1 << bits) - 1, 0
        flags = bytearray(texts.count)
        for one in special:
            if one < texts.count:
                flags[one] = True
        is_special: u8p = flags

        waiting: Buffer = Buffer(8)
        hashes: u64p = cython.cast(u64p, room(waiting, 2 * count))
        kept: isize = 0
        id: isize
        for id in range(count):
            text: Text = text_of(texts, id)
            word: cython.pointer[Word] = cython.cast(cython.pointer[Word], room(self.records, 0))
            chars: u32p = cython.cast(u32p, word + 1)
            length: isize = decode_utf8(text.data, text.size, chars)
            word[0] = Word(id=id, length=length, special=is_special[id])
            hashes[2 * kept], hashes[2 * kept + 1] = hash_word(chars, length), self.records.length
            kept += length > 0
            self.records.length += 3 + length
            self.longest = max(self.longest, length)

        # In a pass of their own, the entries' cache misses overlap.
        index: isize
        for index in range(kept):
            prefetch(home(self, hashes[2 * min(index + 16, kept - 1)]))
            slot: u32 = hashes[2 * index] >> self.shift
            self.entries[slot].filter |= filter_of(hashes[2 * index])
            while self.entries[slot].place:
                slot = (slot + 1) & self.mask
            entry: cython.pointer[Entry] = self.entries + slot
            entry.tag, entry.place = tag_of(hashes[2 * index]), hashes[2 * index + 1]
