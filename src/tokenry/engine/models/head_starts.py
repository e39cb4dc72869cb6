"""The first merges of byte-level BPE that are sure to happen, so that they need no look-up.

Two ASCII characters, or a letter of two or three bytes, can start as the token that they merge
into, if nothing could interfere. Let `peak` be the highest rank among the merges inside that token.
Until it is whole, only merges up to that rank happen. So it is enough that every merge which uses
the token, or takes some of its bytes for a neighbour, ranks above the peak.
"""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

from typing import Any

import cython
from cython.cimports.libc.string import memset
from cython.cimports.tokenry.engine.buffer import Buffer
from cython.cimports.tokenry.engine.models.head_starts import ROW, Joint, Joints, Start, Starts
from cython.cimports.tokenry.engine.models.pairs import NO_RANK, Merge, Merges
from cython.cimports.tokenry.engine.models.texts import Text, Texts, text_of
from cython.cimports.tokenry.engine.native import isize, prefetch, u8, u32
from cython.cimports.tokenry.engine.slab import Slab
from cython.cimports.tokenry.engine.utf8 import is_continuation, read_utf8

# What its text and the merges say of one token. A head or a tail is that of some character.
Fact: Any = cython.struct(
    first=u8, last=u8, is_head=u8, is_tail=u8, made=u32, peak=u32, first_use=u32
)
Facts: Any = cython.typedef(cython.pointer[Fact])


@cython.final
@cython.cclass
class HeadStarts:
    """There are none until it learns them."""

    def __init__(self) -> None:
        self.memory = Slab()
        size: isize = 0x10000 * cython.sizeof(Start) + 256 * ROW * cython.sizeof(Joint)
        self.letters = cython.cast(Starts, memset(self.memory.renew(size), 0xFF, size))
        self.joints = cython.cast(Joints, self.letters + 0x10000)

    def learn(self, texts: Texts, merges: bytes, letters: list[int]) -> None:
        """`letters` are the tokens that are one letter, and into which its bytes do merge."""
        memory: Buffer = Buffer(cython.sizeof(Fact))
        facts: Facts = cython.cast(Facts, memory.fill(texts.count, 0))
        id: isize
        for id in range(texts.count):
            _read_text(facts + id, text_of(texts, id))
        _read_merges(self.joints, facts, merges)
        index: isize
        for index in range(256 * ROW):
            pair: Starts = cython.address(self.joints[index].pair)
            if pair.peak < NO_RANK and pair.peak >= facts[pair.id].first_use:
                pair.peak = -1
        c: u32 = 0
        for id in letters:
            read_utf8(text_of(texts, id).data, 3, cython.address(c))
            if facts[id].peak < facts[id].first_use:
                self.letters[c] = Start(id, facts[id].peak)


def single_letters(texts: Texts) -> list[int]:
    """The tokens that are one character of two or three bytes."""
    ids = []
    c: u32 = 0
    id: isize
    for id in range(texts.count):
        text: Text = text_of(texts, id)
        if 1 < text.size < 4 and read_utf8(text.data, text.size, cython.address(c)) == text.size:
            ids.append(id)
    return ids


@cython.cfunc
@cython.exceptval(check=False)
def _read_text(fact: Facts, text: Text) -> cython.void:
    fact.first_use = NO_RANK
    if text.size:
        fact.first, fact.last = text.data[0], text.data[text.size - 1]
    if text.size == 1:
        fact.is_head, fact.is_tail = not is_continuation(fact.first), fact.first < 0xC0
    if text.size == 2:
        fact.is_head, fact.is_tail = fact.first >= 0xE0, is_continuation(fact.first)


@cython.cfunc
def _read_merges(joints: Joints, facts: Facts, packed: bytes) -> cython.void:
    merges: Merges = cython.cast(Merges, cython.cast(cython.p_char, packed))
    count: isize = len(packed) // cython.sizeof(Merge)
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
        joint: Joints = joints + left.last * ROW + right.first
        joint.head = min(joint.head, merge.rank | right.is_head - 1)
        joint.tail = min(joint.tail, merge.rank | left.is_tail - 1)
        if left.is_head & right.is_tail:
            of_parts.append(index)
            if left.first | right.first < 0x80:
                joint.pair = Start(merge.joined, merge.rank)
    for index in of_parts:
        merge = merges[index]
        inner: u32 = max(merge.rank, facts[merge.left].made, facts[merge.right].made)
        facts[merge.joined].peak = max(facts[merge.joined].peak, inner)
