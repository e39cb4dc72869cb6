"""Finding added tokens: the leftmost, and of those the longest, that the call allows."""

import re
from collections.abc import Sequence
from string import digits
from typing import Any

import cython
from cython.cimports.tokenry.engine.pipeline.steps.base import Splitter
from cython.cimports.tokenry.engine.pipeline.workspace import Pieces, Workspace, add_piece, admits
from cython.cimports.tokenry.native.buffer import Buffer, push
from cython.cimports.tokenry.native.trie import Cursor, Trie, descend
from cython.cimports.tokenry.native.types import i32, isize, u8p, u32, u32p

from tokenry import unicode
from tokenry.engine.cuts.ascii import BLANKS, AsciiCuts
from tokenry.engine.cuts.description import Cuts
from tokenry.engine.cuts.neighbours import ANY, NeighbourCuts, table_of, table_of_ranges
from tokenry.spec import AddedToken, Edition

Entry: Any = cython.struct(
    id=u32, special=cython.bint, single_word=cython.bint, lstrip=cython.bint, rstrip=cython.bint
)


@cython.final
@cython.cclass
class Added(Splitter):
    tokens: Sequence[AddedToken]
    trie: Trie
    entries: Buffer
    openers: Buffer  # by the low 16 bits of a character: whether a token may start with it
    spaces: bytes
    letters: bytes
    is_space: u8p
    is_letter: u8p

    def __init__(self, tokens: Sequence[AddedToken], edition: Edition) -> None:
        self.tokens = tokens
        self.trie = Trie([token.content for token in tokens])
        self.entries = Buffer(cython.sizeof(Entry))
        self.openers = Buffer(1)
        openers: u8p = cython.cast(u8p, self.openers.fill(0x10000, 0))
        for token in tokens:
            cython.cast(cython.pointer[Entry], push(self.entries))[0] = Entry(
                token.id, token.special, token.single_word, token.lstrip, token.rstrip
            )
            openers[ord(token.content[0]) & 0xFFFF] = True
        if any(token.lstrip or token.rstrip for token in tokens):
            self.spaces = table_of_ranges(unicode.ranges("whitespace", edition))
            self.is_space = self.spaces
        if any(token.single_word for token in tokens):
            self.letters = table_of_ranges(unicode.ranges("word", edition))
            self.is_letter = self.letters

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
                (start > piece.start and self.is_letter[chars[start - 1]])
                or (end < piece.end and self.is_letter[chars[end]])
            ):
                continue
            content: isize = start
            while entry.lstrip and start > done and self.is_space[chars[start - 1]]:
                start -= 1
            # As in the reference, the search goes on from `end`, inside the stripped spaces.
            stop: isize = max(end, done) if entry.rstrip else end
            while entry.rstrip and stop < piece.end and self.is_space[chars[stop]]:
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

    def cuts(self, later: Cuts) -> Cuts:
        letters = set("".join([token.content for token in self.tokens]))
        cjk = later.cjk.without(ord(c) for c in letters if later.cjk.has(c))
        return Cuts(self._neighbour_cuts(later.neighbours), self._ascii_cuts(later.ascii), cjk)

    def _neighbour_cuts(self, later: NeighbourCuts) -> NeighbourCuts:
        """Never inside a token, or between a token and what it looks at or strips."""
        cuts = later.forbid_inside([token.content for token in self.tokens])
        for flag, context in ("single_word", self.letters), ("lstrip", self.spaces):
            if firsts := [token.content[0] for token in self.tokens if getattr(token, flag)]:
                cuts = cuts.forbid(context, table_of(firsts))
        for flag, context in ("single_word", self.letters), ("rstrip", self.spaces):
            if lasts := [token.content[-1] for token in self.tokens if getattr(token, flag)]:
                cuts = cuts.forbid(table_of(lasts), context)
        if self.spaces is not None:
            cuts = cuts.forbid(self.spaces, self.spaces)
        if later.starts_matter:  # a segment starts after a token, and a snippet cannot know
            cuts = cuts.forbid(table_of([token.content[-1] for token in self.tokens]), ANY)
            if any(token.rstrip for token in self.tokens):
                cuts = cuts.forbid(self.spaces, ANY)
        return cuts

    def _ascii_cuts(self, later: AsciiCuts) -> AsciiCuts:
        """Those that no token can span, or change by what it strips or looks at."""
        if any(token.rstrip for token in self.tokens):
            return AsciiCuts()
        text = "".join([token.content for token in self.tokens])
        firsts = {token.content[0] for token in self.tokens}
        indents = frozenset() if any(blank in text for blank in BLANKS) else later.indents - firsts
        accents_matter = later.without(firsts).accents_matter
        if any(token.single_word for token in self.tokens):
            return AsciiCuts(indents, accents_matter=accents_matter)
        # A token that spans a lead holds its pair, or else starts or ends with one of the two.
        edges = firsts | {token.content[-1] for token in self.tokens}
        leads = frozenset([p for p in later.leads if edges.isdisjoint(p) and p not in text])
        # One that holds more than a group of digits would be cut inside.
        ungrouped = later.ungrouped.union(re.findall(f"([^0-9])[0-9]{{{later.group + 1}}}", text))
        group = later.group * edges.isdisjoint(digits)
        return AsciiCuts(indents, leads, group, ungrouped, accents_matter)
