"""Finding added tokens: the leftmost, and of those the longest, that the call allows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import cython
from cython.cimports.tokenry.engine.pipeline.steps.base import Splitter
from cython.cimports.tokenry.engine.pipeline.workspace import Pieces, Workspace, add_piece, admits
from cython.cimports.tokenry.native.buffer import Buffer, byte_at, push, sparse_table
from cython.cimports.tokenry.native.trie import Cursor, Trie, descend
from cython.cimports.tokenry.native.types import i32, isize, u8p, u32, u32p

if TYPE_CHECKING:
    from tokenry.spec import AddedToken


Entry: Any = cython.struct(
    id=u32, special=cython.bint, single_word=cython.bint, lstrip=cython.bint, rstrip=cython.bint
)


@cython.final
@cython.auto_pickle(True)
@cython.cclass
class Added(Splitter):
    """`spaces` and `letters` have a byte for each character, if a token strips or looks at them."""

    trie: Trie
    entries: Buffer
    openers: Buffer  # by the low 16 bits of a character: whether a token may start with it
    spaces: Buffer
    letters: Buffer

    def __init__(self, tokens: Sequence[AddedToken], spaces: bytes, letters: bytes) -> None:
        self.spaces, self.letters = sparse_table(spaces), sparse_table(letters)
        self.trie = Trie([token.content for token in tokens])
        self.entries = Buffer(cython.sizeof(Entry))
        self.openers = Buffer(1)
        openers: u8p = cython.cast(u8p, self.openers.fill(0x10000, 0))
        for token in tokens:
            cython.cast(cython.pointer[Entry], push(self.entries))[0] = Entry(
                token.id, token.special, token.single_word, token.lstrip, token.rstrip
            )
            openers[ord(token.content[0]) & 0xFFFF] = True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def run(self, work: Workspace) -> cython.int:
        chars: u32p = cython.cast(u32p, work.chars.data)
        openers: u8p = cython.cast(u8p, self.openers.data)
        at: isize
        for at in range(work.chars.length):
            if openers[chars[at] & 0xFFFF]:
                return Splitter.run(self, work)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def split(self, work: Workspace, piece: Pieces) -> cython.int:
        chars: u32p = cython.cast(u32p, work.chars.data)
        openers: u8p = cython.cast(u8p, self.openers.data)
        first: isize = work.next_pieces.length
        done: isize = piece.start
        end: isize = piece.start
        while end < piece.end:
            start: isize = end
            end += 1
            if not openers[chars[start] & 0xFFFF]:
                continue
            index: i32 = self.longest(work, piece, start, cython.address(end))
            if index < 0:
                continue
            entry: Entry = cython.cast(cython.pointer[Entry], self.entries.data)[index]
            if entry.single_word and (
                (start > piece.start and byte_at(self.letters, chars[start - 1]))
                or (end < piece.end and byte_at(self.letters, chars[end]))
            ):
                continue
            content: isize = start
            while entry.lstrip and start > done and byte_at(self.spaces, chars[start - 1]):
                start -= 1
            # As in the reference, the search goes on from `end`, inside the stripped spaces.
            stop: isize = max(end, done) if entry.rstrip else end
            while entry.rstrip and stop < piece.end and byte_at(self.spaces, chars[stop]):
                stop += 1
            if entry.lstrip:
                start = max(start, done)
            add_piece(work, piece, done, start)
            if start < stop:
                add_piece(
                    work, piece, content if work.trimmed else start, end if work.trimmed else stop
                )
                last: isize = work.next_pieces.length - 1
                cython.cast(Pieces, work.next_pieces.data)[last].token = entry.id
            done = stop
        add_piece(work, piece, done, piece.end)
        # A token gives up the stripped spaces in which another was found, so spans do not overlap.
        parts: Pieces = cython.cast(Pieces, work.next_pieces.data)
        at: isize
        for at in range(first + 1, work.next_pieces.length):
            parts[at - 1].end = min(parts[at - 1].end, parts[at].start)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def longest(self, work: Workspace, piece: Pieces, at: isize, end: cython.pointer[isize]) -> i32:
        """The index of the token that starts here, or -1. Sets `end` if there is one."""
        chars: u32p = cython.cast(u32p, work.chars.data)
        entries: cython.pointer[Entry] = cython.cast(cython.pointer[Entry], self.entries.data)
        cursor: Cursor = self.trie.root
        index: i32 = -1
        while at < piece.end and descend(self.trie, cython.address(cursor), chars[at]):
            at += 1
            if cursor.value < 0:
                continue
            if not entries[cursor.value].special or admits(work, piece, entries[cursor.value].id):
                index, end[0] = cursor.value, at
        return index
