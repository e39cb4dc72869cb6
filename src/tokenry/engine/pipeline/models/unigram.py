"""Unigram: the spelling of a piece whose tokens have the highest sum of scores, by Viterbi:

    for start in range(len(piece)):
        for each token that the piece has at `start`, ending at `end`:
            paths[end] = max(paths[end], paths[start] + score[token])

The walk through the trie waits for memory, so the nodes of a later start are fetched ahead. And
which path is better cannot be predicted, so `offer` chooses without a branch.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython
from cython.cimports.libc.math import INFINITY, fabs
from cython.cimports.tokenry.engine.pipeline.models.base import Model, may_give
from cython.cimports.tokenry.engine.pipeline.workspace import Pieces, Workspace, emit
from cython.cimports.tokenry.native.buffer import Buffer
from cython.cimports.tokenry.native.interrupts import check_interrupt
from cython.cimports.tokenry.native.memory import select
from cython.cimports.tokenry.native.platform import prefetch
from cython.cimports.tokenry.native.trie import Cursor, Trie, descend, extend_hash, home_node
from cython.cimports.tokenry.native.types import i32, isize, u8, u32, u32p, u64
from cython.cimports.tokenry.native.utf8 import write_utf8

if TYPE_CHECKING:
    from tokenry.spec import models


# The best path to a place: its score, and its last token with that token's start.
Path: Any = cython.struct(score=cython.double, start=u32, id=i32)
Paths: Any = cython.typedef(cython.pointer[Path])

NO_PATH = cython.declare(cython.const[u32], 0xFFFFFFFF)
# SentencePiece takes its running score back to zero past this, to keep precision.
RESET_AT = cython.declare(cython.const[cython.double], 100_000)
# The trie's first few nodes for each start are fetched this many characters ahead.
AHEAD = cython.declare(cython.const[isize], 6)
DEPTH = cython.declare(cython.const[isize], 5)


@cython.final
@cython.auto_pickle(True)
@cython.cclass
class Unigram(Model):
    trie: Trie
    scores: Buffer  # by id, after one for "no token"
    unk_score: cython.double
    single_precision: cython.bint
    longest: isize

    def __init__(self, spec: models.Unigram) -> None:
        super().__init__(spec, spec.byte_fallback)
        tokens = list(spec.tokens)
        for id in spec.reserved:
            tokens[id] = None
        self.trie = Trie(tokens)
        self.longest = max(map(len, filter(None, tokens)), default=1)
        self.scores = Buffer(8)
        scores = cython.cast(cython.p_double, self.scores.fill(len(tokens) + 1, 0)) + 1
        scores[-1] = -INFINITY
        index: isize
        for index, score in enumerate(spec.scores):
            scores[index] = score
        self.unk_score = spec.unk_score
        self.single_precision = spec.single_precision

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def encode(self, work: Workspace, piece: Pieces) -> cython.int:
        length: isize = piece.end - piece.start
        paths: Paths = cython.cast(Paths, work.lattice.fill(length + 1, 0xFF))
        self.search(work, piece, paths)

        # Turn the links of the best path around: `start` now holds where the next token ends.
        end: u32 = length
        following: u32 = NO_PATH
        while end != NO_PATH:
            paths[end].start, following, end = following, end, paths[end].start

        start: isize = 0
        while start < length:
            end = paths[start].start
            id: i32 = paths[end].id
            if id != self.unk:
                emit(work, id, piece.start + start, piece.start + end)
            else:
                while end < length and paths[paths[end].start].id == self.unk:
                    end = paths[end].start
                self.unspelled(work, piece, piece.start + start, piece.start + end)
            start = end
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def search(self, work: Workspace, piece: Pieces, paths: Paths) -> cython.int:
        chars: u32p = cython.cast(u32p, work.chars.data) + piece.start
        length: isize = piece.end - piece.start
        permissions: cython.p_const_uchar = work.permissions
        scores: cython.p_double = cython.cast(cython.p_double, self.scores.data) + 1
        paths[0].score = 0
        at: isize
        start: isize
        for start in range(length):
            if self.single_precision and fabs(paths[start].score) > RESET_AT:
                offset: cython.double = paths[start].score
                for at in range(start, min(start + self.longest, length) + 1):
                    paths[at].score = cython.cast(cython.float, paths[at].score - offset)
            hash: u64 = 0
            for at in range(start + AHEAD, start + AHEAD + DEPTH):  # 4 * (AHEAD + DEPTH) < SLACK
                hash = extend_hash(hash, chars[at])
                prefetch(home_node(self.trie, hash))
            score: cython.double = paths[start].score
            cursor: Cursor = self.trie.root
            has_single: cython.bint = False
            end: isize = start
            while end < length and descend(self.trie, cython.address(cursor), chars[end]):
                end += 1
                id: i32 = cursor.value
                # The product is `id >= 0 and the id is special`, with no branch on the first half.
                if permissions[max(id, 0)] * (id >= 0) and not may_give(self, work, piece, id):
                    continue
                # Offering "no token" too, which any path beats, avoids a branch that mispredicts.
                self.offer(paths + end, score + scores[id], start, id)
                has_single |= (end == start + 1) & (id >= 0)
            if not has_single:
                self.offer(paths + start + 1, score + self.unk_score, start, self.unk)
            check_interrupt(work, 1)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def offer(self, path: Paths, score: cython.double, start: u32, id: i32) -> cython.void:
        """Of equal paths the first stays. An unreached place scores NaN, so any path beats it."""
        if self.single_precision:
            score = cython.cast(cython.float, score)
        stays: cython.bint = score <= path.score
        path.score = path.score if path.score > score else score
        path.start, path.id = select(stays, path.start, start), select(stays, path.id, id)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def unspelled(self, work: Workspace, piece: Pieces, start: isize, end: isize) -> cython.int:
        """Output a run of unknown characters. As in the reference, it may be a token after all."""
        chars: u32p = cython.cast(u32p, work.chars.data)
        cursor: Cursor = self.trie.root
        is_key: cython.bint = True
        falls_back: cython.bint = True
        at: isize
        for at in range(start, end):
            is_key = is_key and descend(self.trie, cython.address(cursor), chars[at])
            falls_back = falls_back and self.can_fall_back(chars[at])
        if is_key and not self.single_precision and may_give(self, work, piece, cursor.value):
            return emit(work, cursor.value, start, end)
        if not falls_back:
            if self.unk >= 0:
                return emit(work, self.unk, start, end)
            return self.unknown(work, piece, start, start + 1)
        encoded = cython.declare(u8[4])
        index: isize
        for at in range(start, end):
            for index in range(write_utf8(encoded, chars[at])):
                emit(work, self.byte_ids[encoded[index]], at, at + 1)
        return 0
