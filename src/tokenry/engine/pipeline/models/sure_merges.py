"""The first merges of byte-level BPE that are sure to happen, so that they need no look-up.

Two ASCII characters, or a letter of two or three bytes, can start as the token that they merge
into, if nothing could interfere. Let `last_rank` be the highest rank among the merges inside that
token. Until it is whole, only merges up to that rank happen. So it is enough that every merge which
uses the token, or takes some of its bytes for a neighbour, ranks above `last_rank`.

In GPT-2, "h" + "e" has rank 2. In "the", no merge that joins a "t" to an "h" ranks below that, and
nothing follows. So "the" starts as "t", "he".

A character's *head* is its first bytes, and its *tail* its last; an ASCII character is both.
"""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

from typing import Any

import cython
from cython.cimports.libc.string import memset
from cython.cimports.tokenry.engine.pipeline.models.sure_merges import (
    ROW,
    BytePair,
    BytePairs,
    SureToken,
    SureTokens,
)
from cython.cimports.tokenry.native.buffer import Buffer
from cython.cimports.tokenry.native.memory import select
from cython.cimports.tokenry.native.merges import Merge, MergeList, Merges
from cython.cimports.tokenry.native.pair_table import NO_RANK
from cython.cimports.tokenry.native.platform import prefetch
from cython.cimports.tokenry.native.slab import Slab
from cython.cimports.tokenry.native.strings import String, Strings, string_at
from cython.cimports.tokenry.native.types import isize, u8, u32
from cython.cimports.tokenry.native.utf8 import is_continuation, read_utf8

# One token's first and last byte, whether it can be the head or the tail of a character, the
# highest rank that makes it, the highest inside it, and the lowest that uses it.
TokenFacts: Any = cython.struct(
    first=u8, last=u8, is_head=u8, is_tail=u8, made=u32, last_rank=u32, first_use=u32
)
Facts: Any = cython.typedef(cython.pointer[TokenFacts])


@cython.final
@cython.cclass
class SureMerges:
    """The tables of sure merges, which are empty until `learn` fills them."""

    def __init__(self) -> None:
        self.memory = Slab()
        size: isize = 0x10000 * cython.sizeof(SureToken) + 256 * ROW * cython.sizeof(BytePair)
        self.letters = cython.cast(SureTokens, memset(self.memory.renew(size), 0xFF, size))
        self.byte_pairs = cython.cast(BytePairs, self.letters + 0x10000)

    def learn(self, tokens: Strings, merges: MergeList, letters: list[int]) -> None:
        """`letters` are the tokens that are one letter, and into which its bytes do merge."""
        memory: Buffer = Buffer(cython.sizeof(TokenFacts))
        facts: Facts = cython.cast(Facts, memory.fill(tokens.count, 0))
        id: isize
        for id in range(tokens.count):
            _read_text(facts + id, string_at(tokens, id))
        _read_merges(self.byte_pairs, facts, merges)
        index: isize
        for index in range(256 * ROW):
            pair: SureTokens = cython.address(self.byte_pairs[index].pair)
            if pair.last_rank < NO_RANK and pair.last_rank >= facts[pair.id].first_use:
                pair.last_rank = -1
        c: u32 = 0
        for id in letters:
            read_utf8(string_at(tokens, id).data, 3, cython.address(c))
            if facts[id].last_rank < facts[id].first_use:
                self.letters[c] = SureToken(id, facts[id].last_rank)


def single_letters(tokens: Strings) -> list[int]:
    """The tokens that are one character of two or three bytes."""
    ids = []
    c: u32 = 0
    id: isize
    for id in range(tokens.count):
        text: String = string_at(tokens, id)
        if 1 < text.size < 4 and read_utf8(text.data, text.size, cython.address(c)) == text.size:
            ids.append(id)
    return ids


@cython.cfunc
@cython.exceptval(check=False)
def _read_text(fact: Facts, text: String) -> cython.void:
    fact.first_use = NO_RANK
    if text.size:
        fact.first, fact.last = text.data[0], text.data[text.size - 1]
    if text.size == 1:
        fact.is_head, fact.is_tail = not is_continuation(fact.first), fact.first < 0xC0
    if text.size == 2:
        fact.is_head, fact.is_tail = fact.first >= 0xE0, is_continuation(fact.first)


@cython.cfunc
def _read_merges(byte_pairs: BytePairs, facts: Facts, listed: MergeList) -> cython.void:
    merges: Merges = listed.items
    count: isize = listed.count
    of_parts: list[int] = []  # the merges that can make a letter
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
        adjacent: BytePairs = byte_pairs + left.last * ROW + right.first
        adjacent.head = min(adjacent.head, select(right.is_head, merge.rank, -1))
        adjacent.tail = min(adjacent.tail, select(left.is_tail, merge.rank, -1))
        if left.is_head & right.is_tail:
            of_parts.append(index)
            if left.first | right.first < 0x80:
                adjacent.pair = SureToken(merge.joined, merge.rank)
    for index in of_parts:
        merge = merges[index]
        inner: u32 = max(merge.rank, facts[merge.left].made, facts[merge.right].made)
        facts[merge.joined].last_rank = max(facts[merge.joined].last_rank, inner)
