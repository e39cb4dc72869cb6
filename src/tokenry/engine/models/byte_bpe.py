"""BPE whose first symbols are bytes, with a head start for the letters of other scripts.

A letter of two or three bytes that merges into one token can start as that token, if nothing could
interfere. Let `peak` be the highest rank among the merges inside it. Until the letter is whole,
only merges up to that rank happen. So it is enough that every merge which uses the letter, or takes
some of its bytes for a neighbour, ranks above the peak.
"""

from collections.abc import Set
from typing import Any

import cython
from cython.cimports.cpython.bytes import PyBytes_FromStringAndSize
from cython.cimports.tokenry.engine.buffer import Buffer, room
from cython.cimports.tokenry.engine.models.base import may_give
from cython.cimports.tokenry.engine.models.bpe import BPE, Unknown
from cython.cimports.tokenry.engine.models.merging import Symbols, add_symbol
from cython.cimports.tokenry.engine.models.pairs import NO_RANK, Merge, Merges
from cython.cimports.tokenry.engine.native import i32, isize, prefetch, u8, u8p, u32, u32p
from cython.cimports.tokenry.engine.utf8 import first_byte, is_continuation, read_utf8, write_utf8
from cython.cimports.tokenry.engine.work import Pieces, Work

from tokenry.engine.fragments import fragment_cuts
from tokenry.spec import models
from tokenry.spec.alphabet import BYTE_ALPHABET

Letter: Any = cython.struct(id=u32, peak=u32)
Letters: Any = cython.typedef(cython.pointer[Letter])
# What the merges say of one token.
Facts: Any = cython.struct(
    first=u8, last=u8, is_head=u8, is_tail=u8, is_letter=u8, made=u32, peak=u32, first_use=u32
)

NO_BYTE = cython.declare(cython.const[u32], 256)  # the neighbour at the edge of a piece


@cython.final
@cython.cclass
class ByteBPE(BPE):
    fragment_cuts = cython.declare(object, visibility="readonly")  # None if bytes can go missing
    ids: i32[256]
    ordinary: i32[256]  # the same, but for control tokens
    letters: Buffer  # by character, up to U+FFFF
    # By neighbouring byte and outer byte: the least rank that takes a letter's head, or its tail.
    heads: Buffer
    tails: Buffer

    def __init__(self, spec: models.BPE, special: Set[int]) -> None:
        super().__init__(spec, special)
        texts = _bytes_of(spec.tokens)
        self.ids = [-1] * 256
        id: isize
        for id, text in enumerate(texts):
            if text is not None and len(cython.cast(bytes, text)) == 1:
                self.ids[text[0]] = id
        self.ordinary = [-1 if one in special else one for one in self.ids]
        self.letters, self.heads, self.tails = Buffer(cython.sizeof(Letter)), Buffer(4), Buffer(4)
        self.letters.fill(0x10000, 0xFF)
        self.heads.fill((NO_BYTE + 1) << 8, 0xFF)
        self.tails.fill((NO_BYTE + 1) << 8, 0xFF)
        if not self.guarded:
            self.learn_letters(texts, spec.merges)
        self.learn_words(texts, spec.ignore_merges, special)
        if min(self.ordinary) >= 0:
            self.fragment_cuts = fragment_cuts(texts)

    @cython.cfunc
    def learn_letters(self, texts: list[bytes | None], packed: bytes) -> cython.int:
        memory: Buffer = Buffer(cython.sizeof(Facts))
        facts: cython.pointer[Facts] = cython.cast(
            cython.pointer[Facts], memory.fill(len(texts), 0)
        )
        letters = {}
        c: u32 = 0
        id: isize
        for id, text in enumerate(texts):
            facts[id].first_use = NO_RANK
            if text:
                data: u8p = text
                size: isize = len(text)
                facts[id].first, facts[id].last = data[0], data[size - 1]
                facts[id].is_head = size <= 2 and data[0] >= (0xC0 if size == 1 else 0xE0)
                facts[id].is_tail = size <= 2 and is_continuation(data[0])
                if 1 < size < 4 and read_utf8(data, size, cython.address(c)) == size:
                    letters[id], facts[id].is_letter = c, True

        heads: u32p = cython.cast(u32p, self.heads.data)
        tails: u32p = cython.cast(u32p, self.tails.data)
        merges: Merges = cython.cast(Merges, cython.cast(cython.p_char, packed))
        count: isize = len(packed) // cython.sizeof(Merge)
        index: isize
        for index in range(count):
            ahead: Merges = merges + min(index + 16, count - 1)
            prefetch(facts + ahead.left)
            prefetch(facts + ahead.right)
            merge: Merge = merges[index]
            left, right = facts + merge.left, facts + merge.right
            facts[merge.joined].made = max(facts[merge.joined].made, merge.rank)
            left.first_use = min(left.first_use, merge.rank)
            right.first_use = min(right.first_use, merge.rank)
            if right.is_head:
                heads[left.last << 8 | right.first] = min(
                    heads[left.last << 8 | right.first], merge.rank
                )
            if left.is_tail:
                tails[right.first << 8 | left.last] = min(
                    tails[right.first << 8 | left.last], merge.rank
                )
        for index in range(count):
            merge = merges[index]
            if facts[merge.joined].is_letter:
                inner: u32 = max(merge.rank, facts[merge.left].made, facts[merge.right].made)
                facts[merge.joined].peak = max(facts[merge.joined].peak, inner)

        for id in self.survey(texts, list(letters)):
            if facts[id].peak < facts[id].first_use:
                cython.cast(Letters, self.letters.data)[letters[id]] = Letter(id, facts[id].peak)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def spell(self, work: Work, piece: Pieces) -> cython.int:
        chars: u32p = cython.cast(u32p, work.chars.data)
        letters: Letters = cython.cast(Letters, self.letters.data)
        heads: u32p = cython.cast(u32p, self.heads.data)
        tails: u32p = cython.cast(u32p, self.tails.data)
        end: isize = piece.end
        symbol: Symbols = cython.cast(Symbols, room(work.symbols, 4 * (end - piece.start)))
        before: u32 = NO_BYTE
        encoded = cython.declare(u8[4])
        at: isize
        index: isize
        for at in range(piece.start, end):
            c: u32 = chars[at]
            if c < 0x80 and self.ordinary[c] >= 0:
                symbol.id, symbol.start, symbol.end = self.ordinary[c], at, at + 1
                symbol += 1
                before = c
                continue
            size: isize = write_utf8(encoded, c)
            last: u32 = encoded[size - 1]
            after: u32 = first_byte(chars[at + 1]) if at + 1 < end else NO_BYTE
            least: u32 = min(heads[before << 8 | encoded[0]], tails[after << 8 | last])
            before = last
            if c < 0x10000 and letters[c].peak < least:
                symbol.id, symbol.start, symbol.end = letters[c].id, at, at + 1
                symbol += 1
                continue
            for index in range(size):
                if self.ordinary[encoded[index]] < 0:
                    return self.spell_with_care(work, piece)
                symbol.id, symbol.start, symbol.end = self.ordinary[encoded[index]], at, at + 1
                symbol += 1
        work.symbols.length = symbol - cython.cast(Symbols, work.symbols.data)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def spell_with_care(self, work: Work, piece: Pieces) -> cython.int:
        """For a piece with a byte that has no token, or a control token."""
        run: Unknown = Unknown(start=0, end=0)
        encoded = cython.declare(u8[4])
        at: isize
        index: isize
        for at in range(piece.start, piece.end):
            for index in range(write_utf8(encoded, cython.cast(u32p, work.chars.data)[at])):
                if may_give(self, work, piece, self.ids[encoded[index]]):
                    self.end_unknown(work, cython.address(run))
                    add_symbol(work, self.ids[encoded[index]], at, at + 1)
                else:
                    self.add_unknown(work, piece, cython.address(run), at)
        return self.end_unknown(work, cython.address(run))


@cython.cfunc
def _bytes_of(tokens: tuple[str | None, ...]) -> list[bytes | None]:
    """The bytes that each token spells, or None if it has a character outside the alphabet."""
    values = cython.declare(i32[0x200])
    values[:] = [BYTE_ALPHABET.find(chr(c)) for c in range(0x200)]
    texts: list[bytes | None] = []
    index: isize
    for entry in tokens:
        token: str = entry or ""
        text: bytes = PyBytes_FromStringAndSize(cython.NULL, len(token))
        data: u8p = text
        invalid: cython.int = 0
        for index in range(len(text)):
            value: cython.int = values[min(ord(token[index]), 0x1FF)]
            data[index] = value
            invalid |= value
        texts.append(text if invalid >= 0 else None)
    return texts
