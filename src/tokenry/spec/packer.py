"""Packs merges that are given as a token's UTF-8 and a place to cut it, making no `str`.

A million look-ups in a large vocabulary mostly wait for memory, so they are made in batches.
"""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

from collections.abc import Sequence

import cython
from cython.cimports.libc.string import memcmp
from cython.cimports.tokenry.native.buffer import Buffer
from cython.cimports.tokenry.native.merges import Merge
from cython.cimports.tokenry.native.string_table import (
    MOST_QUERIES,
    Entries,
    Queries,
    Query,
    StringTable,
    digest,
    find,
    prepare,
    text_of,
)
from cython.cimports.tokenry.native.strings import Strings
from cython.cimports.tokenry.native.types import isize, u8p, u32

from tokenry.spec.base import require_vocab_size


@cython.final
@cython.cclass
class Packer:
    """`select` a token, `propose` its cuts, and `flush` in the end.

    `tokens` are in order of id, with None for a gap. `repeats` tells whether one is there twice.
    """

    def __init__(self, tokens: Sequence[str | None]) -> None:
        require_vocab_size(len(tokens))
        self._tokens = StringTable(len(tokens))
        self._tokens.add_numbered(Strings(tokens))
        distinct = len(self._tokens) + ("" in tokens)
        self.repeats = distinct < len(tokens) - tokens.count(None)
        self._sizes, self._copy, self._packed = Buffer(1), Buffer(1), bytearray()
        sizes: u8p = cython.cast(u8p, self._sizes.fill(self._tokens.text.length + 1, 0))
        at: isize
        for at in range(self._tokens.entries.length):
            sizes[cython.cast(Entries, self._tokens.entries.data)[at].size] = True
        self._selected, self._pending, self.dropped = -1, 0, False

    def select(self, text: cython.p_const_uchar, size: isize) -> cython.bint:
        """False if there is no such token. Merges mostly make tokens in the vocabulary's order."""
        if self._holds(self._selected + 1, text, size):
            self._selected += 1
        elif not self._holds(self._selected, text, size):
            self._copy.length = 0
            self._copy.append(text, size)
            query = cython.declare(Query)
            query.text, query.size = cython.cast(u8p, self._copy.data), size
            digest(cython.address(query), self._tokens.seed)
            entry: Entries = find(self._tokens, cython.address(query))
            self._selected = (
                entry - cython.cast(Entries, self._tokens.entries.data) if entry else -1
            )
        return self._selected >= 0

    def has_size(self, size: isize) -> cython.bint:
        """Whether any token has this many bytes."""
        return size < self._sizes.length and cython.cast(u8p, self._sizes.data)[size]

    def propose(self, cut: isize, rank: u32) -> cython.int:
        """Pack a merge into the selected token, or set `dropped` if a half is not a token."""
        entry: Entries = cython.cast(Entries, self._tokens.entries.data) + self._selected
        halves: Queries = self._halves + 2 * self._pending
        halves[0].text, halves[0].size = text_of(self._tokens, entry), cut
        halves[1].text, halves[1].size = halves[0].text + cut, entry.size - cut
        self._merges[self._pending] = Merge(left=0, right=0, joined=entry.value, rank=rank)
        self._pending += 1
        if 2 * self._pending == MOST_QUERIES:
            self.flush()
        return 0

    def flush(self) -> bytearray:
        """Everything packed so far; the caller may append to it."""
        prepare(self._tokens, self._halves, 2 * self._pending)
        kept: isize = 0
        at: isize
        for at in range(self._pending):
            left: Entries = find(self._tokens, self._halves + 2 * at)
            right: Entries = find(self._tokens, self._halves + 2 * at + 1) if left else cython.NULL
            if right:
                merge: Merge = self._merges[at]
                self._merges[kept] = Merge(left.value, right.value, merge.joined, merge.rank)
                kept += 1
        self.dropped |= kept < self._pending
        self._pending = 0
        self._packed += cython.cast(cython.p_char, self._merges)[: kept * cython.sizeof(Merge)]
        return self._packed

    def _holds(self, number: isize, text: cython.p_const_uchar, size: isize) -> cython.bint:
        """Whether the entry of this number, if there is one, is for a text."""
        entry: Entries = cython.cast(Entries, self._tokens.entries.data) + number
        return (
            0 <= number < self._tokens.entries.length
            and entry.size == size
            and not memcmp(text_of(self._tokens, entry), text, size)
        )
