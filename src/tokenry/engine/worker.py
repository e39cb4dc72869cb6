"""The fast path: cut a text into snippets, and copy each one's output from the cache.

A block of text is scanned, and its snippets are looked up without a branch. What that look-up
cannot serve leaves a hole in the staged output. Misses wait until there are enough of them, go
through the plain pipeline as one batch, and then the holes are filled.
"""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

from typing import Any

import cython
from cython.cimports.libc.string import memcpy, memmove
from cython.cimports.tokenry.engine.buffer import Buffer, push, room
from cython.cimports.tokenry.engine.cache import (
    FIRST,
    INLINE,
    LAST,
    LONGEST,
    SHORT,
    Cache,
    Key,
    Shape,
    Slots,
    differs,
    find,
    flags_of,
    hash_key,
    home_of,
    likely_words,
    long_key,
    short_key,
    with_flags,
)
from cython.cimports.tokenry.engine.native import (
    copy_chunks,
    isize,
    prefetch,
    same_bytes,
    u8,
    u8p,
    u16,
    u16p,
    u32,
    u32p,
)
from cython.cimports.tokenry.engine.pipeline import Pipeline
from cython.cimports.tokenry.engine.scanner import Scanner, Sources
from cython.cimports.tokenry.engine.work import Pieces, Snippets, Work
from cython.cimports.tokenry.engine.worker import (
    CLOSING,
    MISS,
    OPENING,
    Edge,
    Edges,
    Hole,
    Holes,
    Lookups,
    Miss,
)

Words: Any = cython.struct(data=u32p, count=isize)

# Characters in a block; `cuts` and `lookups` have room for this many.
BLOCK = cython.declare(cython.const[isize], 2048)
# A flush comes after this many characters of misses, or words of output.
BATCH = cython.declare(cython.const[isize], 4096)
STAGE = cython.declare(cython.const[isize], 32768)


@cython.final
@cython.cclass
class Worker:
    """One thread's cache and scratch space.

    The caller sets the options in `work`. `output` gets each document's words
    between those of `before` and `after`, and `ends` gets the length of `output` after each.
    """

    def __init__(self, pipeline: Pipeline, scanner: Scanner, cache: Cache, aligned: bool) -> None:
        self.pipeline, self.scanner, self.cache = pipeline, scanner, cache
        self.work = Work()
        self.work.aligned = aligned
        self.edges = Buffer(cython.sizeof(Edge))
        self.before = self.after = Buffer(4)
        self.output, self.ends = Buffer(4), Buffer(8)
        self.text, self.missed = Buffer(1, (1 << 31) - 1), Buffer(1)
        self.staged, self.found = Buffer(4), Buffer(4)
        self.holes, self.misses = Buffer(cython.sizeof(Hole)), Buffer(cython.sizeof(Miss))

    def encode(self, sources: Sources, count: isize) -> cython.int:
        self.work.clear()
        self.staged.length = self.holes.length = self.found.length = self.edges.length = 0
        self.misses.length = self.missed.length = self.text.length = self.load = 0
        self.follows_opening = False
        self.scan.text = cython.cast(u8p, room(self.text, 4 * BLOCK))
        self.scan.cuts, self.scan.size, self.scan.count = cython.address(self.cuts[0]), 0, 1
        self.cuts[0] = 0
        index: isize
        for index in range(count):
            self.read(sources + index)
        self.look_up()
        return self.flush()

    def read(self, source: Sources) -> cython.int:
        """Scan a source into blocks. Short ones share a block, so that their look-ups overlap."""
        if source.opens and (self.before.length or self.scanner.starts_matter):
            _add_edge(self, OPENING)
        self.scan.row = 0
        start: isize = 0
        while True:
            if self.load >= BLOCK:
                self.look_up()
                if self.work.chars.length > BATCH or self.staged.length + self.found.length > STAGE:
                    self.flush()
            if start == source.length:
                break
            end: isize = min(start + BLOCK - self.load, source.length)
            self.scanner.scan(cython.address(self.scan), source, start, end)
            self.load += end - start
            start = end
        if source.length:
            _add_cut(self)
        if source.closes:
            _add_edge(self, CLOSING)
        return 0

    def look_up(self) -> cython.int:
        """Stage the words of each snippet of the block that is short, at home and fits its slot."""
        count: isize = self.scan.count - 1
        text: u8p = cython.cast(u8p, self.text.data)
        cuts: u32p = self.cuts
        lookups: Lookups = self.lookups
        shapes: cython.pointer[Shape] = self.cache.shapes
        slots: Slots = self.cache.slots
        shift: cython.int = 64 - self.cache.bits
        start: isize = 0
        index: isize
        for index in range(count):
            end: isize = cuts[index + 1]
            key: Key = short_key(shapes, text + start, end - start)
            slot: Slots = slots + (hash_key(key) >> shift)
            lookups[index].key, lookups[index].home = key, slot
            prefetch(slot)
            start = end
        _mark_ends(self, count)

        room(self.staged, INLINE * count)
        staged: u32p = cython.cast(u32p, self.staged.data)
        place: isize = self.staged.length
        holes: Holes = cython.cast(Holes, room(self.holes, count))
        hole: Holes = holes
        for index in range(count):
            slot = lookups[index].home
            served: isize = -cython.cast(isize, not differs(slot.key, lookups[index].key))
            words: isize = slot.count
            memcpy(staged + place, slot.words, 16)
            hole.place, hole.source = place, index
            hole += 1 + served
            place += words & served
        self.staged.length = place
        self.holes.length += hole - holes
        self.settle(holes, hole - holes)

        # What follows the last cut starts the next block's first snippet.
        self.text.length = self.scan.size = self.scan.size - start
        memmove(text, text + start, self.scan.size if start else 0)
        self.scan.text = cython.cast(u8p, room(self.text, 4 * BLOCK)) - self.scan.size
        self.scan.count, self.load, self.edges.length = 1, 0, 0
        return 0

    def settle(self, holes: Holes, count: isize) -> cython.int:
        """Look properly for the snippets that left holes, and hand the misses to the pipeline."""
        block: u8p = cython.cast(u8p, self.text.data)
        edge: Edges = cython.cast(Edges, self.edges.data)
        index: isize
        for index in range(count):
            snippet: isize = holes[index].source
            size: isize = self.cuts[snippet + 1] - self.cuts[snippet]
            if SHORT < size <= LONGEST:
                key: Key = long_key(block + self.cuts[snippet], size)
                _rekey(
                    self,
                    self.lookups + snippet,
                    with_flags(key, flags_of(self.lookups[snippet].key)),
                )
        for index in range(count):
            lookup: Lookups = self.lookups + holes[index].source
            prefetch(likely_words(self.cache, lookup.home, lookup.key))
        for index in range(count):
            hole: Holes = holes + index
            snippet, lookup = hole.source, self.lookups + hole.source
            text: u8p = block + self.cuts[snippet]
            size = self.cuts[snippet + 1] - self.cuts[snippet]
            if not size:
                hole.count = edge.kind
                edge += 1
                continue
            words: cython.p_const_uint = find(self.cache, lookup.home, lookup.key, text, size)
            if words:
                hole.source, hole.count = self.found.length, lookup.home.count
                copy_chunks(room(self.found, hole.count), words, 4 * hole.count)
                self.found.length += hole.count
            else:
                hole.source, hole.count = self.miss(lookup.key, text, size), MISS
        return 0

    def miss(self, key: Key, text: cython.p_const_uchar, size: isize) -> isize:
        """The snippet's place in the batch. New words come in bursts, so it may have one."""
        recent: u16p = self.recent + (hash_key(key) >> 52)
        miss: cython.pointer[Miss] = cython.cast(cython.pointer[Miss], self.misses.data) + recent[0]
        missed: u8p = cython.cast(u8p, self.missed.data)
        if recent[0] < self.misses.length and not differs(miss.key, key) and size <= LONGEST:  # noqa: SIM102
            if size <= SHORT or same_bytes(missed + miss.place, text, size):
                return recent[0]
        recent[0] = cython.cast(u16, self.misses.length)
        self.work.add(text, size, flags_of(key) & FIRST != 0)
        if self.scanner.indents and _is_blank(text[size - 1]) and not flags_of(key) & LAST:
            cython.cast(Pieces, self.work.pieces.data)[self.misses.length].peeks = True
        size = size if size <= LONGEST else 0
        cython.cast(cython.pointer[Miss], push(self.misses))[0] = Miss(
            key, size, self.missed.length
        )
        if size > SHORT:
            copy_chunks(room(self.missed, size), text, size)
            self.missed.length += size
        return self.misses.length - 1

    def flush(self) -> cython.int:
        """Encode the misses, and write out the staged words with the holes filled."""
        if self.misses.length:
            self.pipeline.run(self.work)
        staged: u32p = cython.cast(u32p, self.staged.data)
        holes: Holes = cython.cast(Holes, self.holes.data)
        total: isize = self.staged.length
        index: isize
        for index in range(self.holes.length):
            total += _filling(self, holes[index]).count
        out: u32p = cython.cast(u32p, room(self.output, total))
        done: isize = 0
        for index in range(self.holes.length):
            hole: Hole = holes[index]
            copy_chunks(out, staged + done, 4 * (hole.place - done))
            out += hole.place - done
            done = hole.place
            filling: Words = _filling(self, hole)
            copy_chunks(out, filling.data, 4 * filling.count)
            out += filling.count
            if hole.count == CLOSING:
                end: isize = out - cython.cast(u32p, self.output.data)
                cython.cast(cython.p_longlong, push(self.ends))[0] = end
        memcpy(out, staged + done, 4 * (self.staged.length - done))
        self.output.length += total
        self.staged.length = self.holes.length = self.found.length = 0
        return self.remember()

    def remember(self) -> cython.int:
        """Store the misses that the pipeline has just encoded."""
        snippets: Snippets = cython.cast(Snippets, self.work.snippets.data)
        misses: cython.pointer[Miss] = cython.cast(cython.pointer[Miss], self.misses.data)
        words: u32p = cython.cast(u32p, self.work.output.data)
        texts: u8p = cython.cast(u8p, self.missed.data)
        count: isize = self.misses.length
        index: isize
        for index in range(count):
            prefetch(home_of(self.cache, misses[min(index + 8, count - 1)].key))
            miss: Miss = misses[index]
            snippet: Snippets = snippets + index
            if miss.size and not snippet.tainted:
                self.cache.store(
                    miss.key, texts + miss.place, miss.size, words + snippet.start, snippet.words
                )
        self.misses.length = self.missed.length = 0
        self.work.clear()
        return 0

    def is_bloated(self) -> cython.bint:
        """Whether a text with no cuts has left much memory in the scratch space."""
        return max(self.work.chars.capacity, self.work.next_chars.capacity) > 1 << 16


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add_cut(worker: Worker) -> cython.void:
    worker.cuts[worker.scan.count] = worker.scan.size
    worker.scan.count += 1
    worker.load += 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _add_edge(worker: Worker, kind: u32) -> cython.int:
    """The start or end of a document is an empty snippet, which always leaves a hole."""
    cython.cast(Edges, push(worker.edges))[0] = Edge(worker.scan.count - 1, kind)
    _add_cut(worker)
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _mark_ends(worker: Worker, count: isize) -> cython.void:
    """Give a key of its own to a document's first or last snippet, where its place matters."""
    edges: Edges = cython.cast(Edges, worker.edges.data)
    if worker.follows_opening and count:
        worker.follows_opening = False
        _flag(worker, 0, FIRST)
    index: isize
    for index in range(worker.edges.length):
        snippet: isize = edges[index].snippet
        if edges[index].kind == OPENING and worker.scanner.starts_matter:
            worker.follows_opening = snippet + 1 == count
            _flag(worker, snippet + 1, FIRST)
        elif edges[index].kind == CLOSING and worker.scanner.indents:
            end: isize = worker.cuts[snippet]
            if end and _is_blank(worker.scan.text[end - 1]):
                _flag(worker, snippet - 1, LAST)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _flag(worker: Worker, snippet: isize, flag: u8) -> cython.void:
    _rekey(worker, worker.lookups + snippet, with_flags(worker.lookups[snippet].key, flag))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_blank(byte: u8) -> cython.bint:
    return byte == ord(" ") or byte == ord("\t")


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _filling(worker: Worker, hole: Hole) -> Words:
    if hole.count < OPENING:
        return Words(cython.cast(u32p, worker.found.data) + hole.source, hole.count)
    if hole.count == MISS:
        snippet: Snippets = cython.cast(Snippets, worker.work.snippets.data) + hole.source
        return Words(cython.cast(u32p, worker.work.output.data) + snippet.start, snippet.words)
    if hole.count == OPENING:
        return Words(cython.cast(u32p, worker.before.data), worker.before.length)
    return Words(cython.cast(u32p, worker.after.data), worker.after.length)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _rekey(worker: Worker, lookup: Lookups, key: Key) -> cython.void:
    lookup.key, lookup.home = key, home_of(worker.cache, key)
    prefetch(lookup.home)
