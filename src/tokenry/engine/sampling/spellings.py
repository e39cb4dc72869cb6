"""Unigram's other spellings of a text: one drawn by its probability, or the n best."""

from bisect import insort
from collections.abc import Iterable
from typing import Any

import cython
from cython.cimports.tokenry.engine.pipeline.models.base import may_give
from cython.cimports.tokenry.engine.pipeline.steps.base import Step
from cython.cimports.tokenry.engine.pipeline.workspace import TEXT, Pieces, Workspace, emit
from cython.cimports.tokenry.engine.sampling.base import Draw, RandomModel, roll
from cython.cimports.tokenry.engine.sampling.spellings import Arc, Arcs, Ending, Endings
from cython.cimports.tokenry.native.buffer import Buffer, push, room
from cython.cimports.tokenry.native.interrupts import check_interrupt
from cython.cimports.tokenry.native.lattice import Edge, Edges, weigh
from cython.cimports.tokenry.native.trie import Cursor, Trie, descend
from cython.cimports.tokenry.native.types import i32, isize, u8, u32, u32p
from cython.cimports.tokenry.native.utf8 import write_utf8

from tokenry.engine.runtime.options import CallOptions
from tokenry.spec import models

UNKNOWN = cython.declare(cython.const[i32], -1)  # the id on the edge of a letter with no token


@cython.final
@cython.cclass
class Spellings(RandomModel):
    """`rate` is alpha: a spelling is drawn in proportion to its probability to that power."""

    trie: Trie
    memory: Buffer
    scores: cython.p_double
    unk_score: cython.double
    single_precision: cython.bint

    def __init__(self, spec: models.Unigram, steps: Iterable[Step]) -> None:
        super().__init__(spec, spec.byte_fallback, steps)
        # Text that reads "<unk>" or "<0x41>" would not come back from those ids.
        hidden = {*spec.reserved, spec.unk_id, *self.byte_ids}
        self.trie = Trie([None if id in hidden else token for id, token in enumerate(spec.tokens)])
        self.memory = Buffer(8)
        self.scores = cython.cast(cython.p_double, self.memory.fill(len(spec.scores), 0))
        for id, score in enumerate(spec.scores):
            self.scores[id] = score
        self.unk_score, self.single_precision = spec.unk_score, spec.single_precision

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def find_edges(self, work: Workspace, piece: Pieces, start: isize, edges: Buffer) -> cython.int:
        """Replace `edges` with those that leave a place, weighted by their scores."""
        chars: u32p = cython.cast(u32p, work.chars.data)
        cursor: Cursor = self.trie.root
        check_interrupt(work, 1)
        edges.length = 0
        end: isize = start
        while end < piece.end and descend(self.trie, cython.address(cursor), chars[end]):
            end += 1
            if may_give(self, work, piece, cursor.value):
                edge: Edge = Edge(cursor.value, end - start, self.scores[cursor.value])
                cython.cast(Edges, push(edges))[0] = edge
        if not edges.length or cython.cast(Edges, edges.data).length > 1:
            cython.cast(Edges, push(edges))[0] = Edge(UNKNOWN, 1, self.unk_score)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def output(self, work: Workspace, piece: Pieces, id: i32, at: isize) -> cython.int:
        """Output an edge. A run of unknown letters in a piece gets one unknown id."""
        if id != UNKNOWN:
            return emit(work, id, at, at + 1)
        c: u32 = cython.cast(u32p, work.chars.data)[at]
        encoded = cython.declare(u8[4])
        index: isize
        if self.can_fall_back(c):
            for index in range(write_utf8(encoded, c)):
                emit(work, self.byte_ids[encoded[index]], at, at + 1)
        elif self.unk < 0:
            self.unknown(work, piece, at, at + 1)
        elif at == piece.start or self.unk != _last(work):
            emit(work, self.unk, at, at + 1)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def draw(self, work: Workspace, piece: Pieces, draw: Draw) -> cython.int:
        """From the end backwards, choose the edge that each place would take; then follow them."""
        length: isize = piece.end - piece.start
        rest: cython.p_double = cython.cast(cython.p_double, draw.passed.fill(length + 1, 0))
        chosen: u32p = cython.cast(u32p, room(draw.choices, length))  # an id, then a length
        at: isize
        index: isize
        for at in range(length - 1, -1, -1):
            self.find_edges(work, piece, piece.start + at, draw.places)
            edge: Edges = cython.cast(Edges, draw.places.data)
            count: isize = draw.places.length
            for index in range(count):
                edge[index].weight *= draw.rate
            rest[at] = weigh(edge, count, rest + at)
            left: cython.double = roll(draw)
            while count > 1 and left >= edge.weight:
                left, edge, count = left - edge.weight, edge + 1, count - 1
            chosen[2 * at], chosen[2 * at + 1] = edge.id, edge.length
        at = 0
        while at < length:
            self.output(work, piece, chosen[2 * at], piece.start + at)
            at += chosen[2 * at + 1]
        return 0

    def nbest(self, text: bytes, options: CallOptions, n: isize) -> list[tuple[list[int], float]]:
        """Any path is the best one but for some detours, each of which has a fixed cost.

        So the next best path is an earlier one with one more detour, nearer the start than its own.
        """
        work: Workspace = self.split(text, options)
        arc_memory: Buffer = Buffer(cython.sizeof(Arc), 1 << 32)
        ending_memory: Buffer = Buffer(cython.sizeof(Ending))
        edges: Buffer = Buffer(cython.sizeof(Edge))
        route: Buffer = Buffer(4)
        with cython.nogil:
            end: isize = self.connect(work, arc_memory, ending_memory, edges)
        arcs: Arcs = cython.cast(Arcs, arc_memory.data)
        endings: Endings = cython.cast(Endings, ending_memory.data)
        waiting: list[Any] = [(0.0, ())]  # the cost of some detours, and their arcs
        found: list[tuple[list[int], float]] = []
        cost: cython.double
        while waiting:
            check_interrupt(work, end)
            cost, detours = waiting.pop(0)
            wanted: isize = n - len(found) - 1
            bound: cython.double = waiting[-1][0] if 0 < wanted == len(waiting) else float("inf")
            ahead = list(reversed(detours))
            place: isize = end
            route.length = 0
            while place:
                taken: u32 = endings[place].best
                rival: u32 = endings[place].first if wanted and not ahead else 0
                while rival:
                    dearer: cython.double = cost + (arcs[taken].total - arcs[rival].total)
                    if rival != taken and dearer < bound:
                        insort(waiting, (dearer, (*detours, rival)))
                        del waiting[wanted:]
                        bound = waiting[-1][0] if len(waiting) == wanted else bound
                    rival = arcs[rival].rival
                if ahead and _end(arcs + cython.cast(u32, ahead[-1])) == place:
                    taken = ahead.pop()
                cython.cast(u32p, push(route))[0] = taken
                place = arcs[taken].start
            score: cython.double = self.follow(work, arcs, route)
            found.append((self.ids(work), score))
        return found

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def connect(self, work: Workspace, arcs: Buffer, memory: Buffer, edges: Buffer) -> isize:
        """Find every arc, and the best into each place as `encode` does. Gives the last place."""
        endings: Endings = cython.cast(Endings, memory.fill(work.chars.length + 1, 0))
        arcs.fill(1, 0)
        place: isize = 0
        index: isize
        number: isize
        at: isize
        for index in range(work.pieces.length):
            piece: Pieces = cython.cast(Pieces, work.pieces.data) + index
            for at in range(piece.start, piece.end if piece.token == TEXT else piece.start + 1):
                best: Arcs = cython.cast(Arcs, arcs.data) + endings[place].best
                arc: Arc = Arc(Edge(piece.token, 1, 0), 0, place, index, at, 0)
                before: cython.double = best.total if at > piece.start else 0
                if piece.token == TEXT:
                    self.find_edges(work, piece, at, edges)
                else:
                    cython.cast(Edges, edges.fill(1, 0))[0] = arc.edge
                for number in range(edges.length):
                    arc.edge = cython.cast(Edges, edges.data)[number]
                    arc.total = before + arc.edge.weight
                    if self.single_precision:
                        arc.total = cython.cast(cython.float, arc.total)
                    _link(arc, arcs, endings + place + arc.edge.length)
                place += 1
        return place

    @cython.cfunc
    def follow(self, work: Workspace, arcs: Arcs, route: Buffer) -> cython.double:
        """Output the arcs of a route, which lists them last first, and give its score."""
        score: cython.double = 0
        index: isize
        for index in range(route.length - 1, -1, -1):
            arc: Arcs = arcs + cython.cast(u32p, route.data)[index]
            self.output(
                work, cython.cast(Pieces, work.pieces.data) + arc.piece, arc.edge.id, arc.at
            )
            score += arc.edge.weight
        return score


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _link(arc: Arc, arcs: Buffer, ending: Endings) -> cython.int:
    if not ending.best or arc.total > cython.cast(Arcs, arcs.data)[ending.best].total:
        ending.best = arcs.length
    arc.rival, ending.first = ending.first, arcs.length
    cython.cast(Arcs, push(arcs))[0] = arc
    return 0


@cython.cfunc
@cython.exceptval(check=False)
def _end(arc: Arcs) -> isize:
    return arc.start + arc.edge.length


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _last(work: Workspace) -> i32:
    return cython.cast(u32p, work.output.data)[work.output.length - 1]
