"""The fast path: cut a text into snippets, and copy each one's output from the cache.

A block of text is scanned, and its snippets are looked up without a branch. What that look-up
cannot serve leaves a hole in the staged output. Misses wait until there are enough of them, go
through the plain pipeline as one batch, and then the holes are filled.
"""

import cython
from cython.cimports.libc.string import memcpy, memmove
from cython.cimports.tokenry.engine.buffer import Buffer, push, room
from cython.cimports.tokenry.engine.cache import (
    FIRST,
    INLINE,
    LONGEST,
    SHORT,
    Cache,
    Key,
    Keys,
    Shape,
    Slots,
    differs,
    hash_key,
    long_key,
    short_key,
    with_flags,
)
from cython.cimports.tokenry.engine.native import copy_chunks, isize, prefetch, u8p, u32, u32p
from cython.cimports.tokenry.engine.pipeline import Pipeline
from cython.cimports.tokenry.engine.scanner import Scan, Scanner, Sources
from cython.cimports.tokenry.engine.work import Snippets, Work
from cython.cimports.tokenry.engine.worker import END, MISS, Hole, Holes, Miss

BLOCK = cython.declare(
    cython.const[isize], 2048
)  # characters; `cuts` and `keys` have room for this many
# A flush comes after this many characters of misses, or words of output.
BATCH = cython.declare(cython.const[isize], 1024)
STAGE = cython.declare(cython.const[isize], 8192)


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
        self.output, self.ends = Buffer(4), Buffer(8)
        self.text, self.missed = Buffer(1, (1 << 31) - 1), Buffer(1)
        self.staged, self.found = Buffer(4), Buffer(4)
        self.holes, self.misses = Buffer(cython.sizeof(Hole)), Buffer(cython.sizeof(Miss))

    def encode(self, sources: Sources, count: isize) -> cython.int:
        self.work.clear()
        self.staged.length = self.holes.length = self.found.length = 0
        self.misses.length = self.missed.length = 0
        index: isize
        for index in range(count):
            if sources[index].opens:
                _stage(self, self.before)
            self.read(sources + index)
            if sources[index].closes:
                _stage(self, self.after)
                cython.cast(Holes, push(self.holes))[0] = Hole(self.staged.length, END, 0)
        return self.flush()

    def read(self, source: Sources) -> cython.int:
        first: cython.bint = source.opens and self.scanner.starts_matter
        scan: Scan = Scan(
            text=cython.NULL, cuts=cython.address(self.cuts[0]), size=0, count=1, row=0
        )
        self.cuts[0] = 0
        start: isize = 0
        while start < source.length:
            end: isize = min(start + BLOCK, source.length)
            self.text.length = scan.size
            room(self.text, 4 * BLOCK)
            scan.text = cython.cast(u8p, self.text.data)
            self.scanner.scan(cython.address(scan), source, start, end)
            if end == source.length:
                self.cuts[scan.count] = scan.size
                scan.count += 1
            if scan.count > 1:
                self.look_up(scan.count - 1, first)
                # What follows the last cut starts the next block's first snippet.
                done: isize = self.cuts[scan.count - 1]
                memmove(scan.text, scan.text + done, scan.size - done)
                scan.size, scan.count, first = scan.size - done, 1, False
            if self.work.chars.length > BATCH or self.staged.length + self.found.length > STAGE:
                self.flush()
            start = end
        return 0

    def look_up(self, count: isize, first: cython.bint) -> cython.int:
        """Stage the words of each snippet that is short, at home and fits its slot."""
        text: u8p = cython.cast(u8p, self.text.data)
        cuts: u32p = self.cuts
        keys: Keys = self.keys
        shapes: cython.pointer[Shape] = self.cache.shapes
        slots: Slots = self.cache.slots
        shift: cython.int = 64 - self.cache.bits
        index: isize
        for index in range(count):
            key: Key = short_key(shapes, text + cuts[index], cuts[index + 1] - cuts[index])
            keys[index] = key
            prefetch(slots + (hash_key(key) >> shift))
        if first:
            keys[0] = with_flags(keys[0], FIRST)

        room(self.staged, INLINE * count)
        staged: u32p = cython.cast(u32p, self.staged.data)
        place: isize = self.staged.length
        holes: Holes = cython.cast(Holes, room(self.holes, count))
        hole: Holes = holes
        for index in range(count):
            key = keys[index]
            slot: Slots = slots + (hash_key(key) >> shift)
            words: isize = slot.count
            served: isize = (differs(slot.key, key) | words >> 2) == 0
            memcpy(staged + place, slot.words, 16)
            hole.place, hole.source = place, index
            hole += 1 - served
            place += words & -served
        self.staged.length = place
        self.holes.length += hole - holes
        return self.settle(holes, hole - holes, first)

    def settle(self, holes: Holes, count: isize, first: cython.bint) -> cython.int:
        """Look properly for the snippets that left holes, and hand the misses to the pipeline."""
        block: u8p = cython.cast(u8p, self.text.data)
        index: isize
        for index in range(count):
            snippet: u32 = holes[index].source
            size: isize = self.cuts[snippet + 1] - self.cuts[snippet]
            if SHORT < size <= LONGEST:
                key: Key = long_key(block + self.cuts[snippet], size)
                self.keys[snippet] = with_flags(key, FIRST) if first and not snippet else key
                prefetch(
                    self.cache.slots + (hash_key(self.keys[snippet]) >> (64 - self.cache.bits))
                )
        for index in range(count):
            hole: Holes = holes + index
            snippet = hole.source
            text: u8p = block + self.cuts[snippet]
            size = self.cuts[snippet + 1] - self.cuts[snippet]
            words: cython.p_const_uint = cython.NULL
            if size <= LONGEST:
                words = self.cache.find(self.keys[snippet], text, size, cython.address(hole.count))
            if words:
                copy_chunks(room(self.found, hole.count), words, 4 * hole.count)
                hole.source = self.found.length
                self.found.length += hole.count
                continue
            hole.source = MISS
            self.work.add(text, size, first and not snippet)
            size = size if size <= LONGEST else 0
            cython.cast(cython.pointer[Miss], push(self.misses))[0] = Miss(self.keys[snippet], size)
            if size > SHORT:
                self.missed.append(text, size)
        return 0

    def flush(self) -> cython.int:
        """Encode the misses, and write out the staged words with the holes filled."""
        if self.misses.length:
            self.pipeline.run(self.work)
        snippet: Snippets = cython.cast(Snippets, self.work.snippets.data)
        encoded: u32p = cython.cast(u32p, self.work.output.data)
        staged: u32p = cython.cast(u32p, self.staged.data)
        total: isize = self.staged.length + self.found.length + self.work.output.length
        out: u32p = cython.cast(u32p, room(self.output, total))
        done: isize = 0
        index: isize
        for index in range(self.holes.length):
            hole: Holes = cython.cast(Holes, self.holes.data) + index
            copy_chunks(out, staged + done, 4 * (hole.place - done))
            out += hole.place - done
            done = hole.place
            if hole.source == END:
                end: isize = out - cython.cast(u32p, self.output.data)
                cython.cast(cython.p_longlong, push(self.ends))[0] = end
            elif hole.source == MISS:
                copy_chunks(out, encoded, 4 * cython.cast(isize, snippet.words))
                out += snippet.words
                encoded += snippet.words
                snippet += 1
            else:
                copy_chunks(out, cython.cast(u32p, self.found.data) + hole.source, 4 * hole.count)
                out += hole.count
        memcpy(out, staged + done, 4 * (self.staged.length - done))
        self.output.length += total
        self.staged.length = self.holes.length = self.found.length = 0
        return self.remember()

    def remember(self) -> cython.int:
        """Store the misses that the pipeline has just encoded."""
        snippets: Snippets = cython.cast(Snippets, self.work.snippets.data)
        misses: cython.pointer[Miss] = cython.cast(cython.pointer[Miss], self.misses.data)
        words: u32p = cython.cast(u32p, self.work.output.data)
        text: u8p = cython.cast(u8p, self.missed.data)
        index: isize
        for index in range(self.misses.length):
            size: isize = misses[index].size
            if size and not snippets[index].tainted:
                self.cache.store(misses[index].key, text, size, words, snippets[index].words)
            words += snippets[index].words
            text += size if size > SHORT else 0
        self.misses.length = self.missed.length = 0
        self.work.clear()
        return 0

    def is_bloated(self) -> cython.bint:
        """Whether a text with no cuts has left much memory in the scratch space."""
        return max(self.work.chars.capacity, self.work.next_chars.capacity) > 1 << 16


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _stage(worker: Worker, words: Buffer) -> cython.int:
    copy_chunks(room(worker.staged, words.length), words.data, 4 * words.length)
    worker.staged.length += words.length
    return 0
