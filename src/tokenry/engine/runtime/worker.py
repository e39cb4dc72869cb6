"""The fast path. The plain version:

    for snippet in the text, cut at its safe cuts:
        if snippet not in cache:
            cache[snippet] = pipeline(snippet)
        output += cache[snippet]

That loop waits for memory at each look-up, and mispredicts each miss. So it is taken apart:

1. `read` scans a block of text for cuts. Short documents share a block.
2. `look_up` makes all the block's keys and fetches their slots, and then copies each slot's values
   to `staged` without a branch. Where the key differs, it notes a *hole* instead.
3. `settle` looks properly for the snippets that left holes. It keeps what it finds in `found`, and
   hands the rest to `misses`. A document's start and end are holes too, filled by the template.
4. `flush` runs the pipeline on many misses at once, and copies `staged` out with its holes filled.

Copies go past their ends, which every Buffer allows. A block has at most BLOCK characters and
edges, so its cuts fit MOST_CUTS.
"""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

import cython
from cython.cimports.libc.string import memcpy, memmove
from cython.cimports.tokenry.engine.cuts.scanner import Scanner, Sources
from cython.cimports.tokenry.engine.pipeline.runner import Pipeline
from cython.cimports.tokenry.engine.pipeline.workspace import Snippets, Workspace
from cython.cimports.tokenry.engine.runtime.cache import (
    FIRST,
    INLINE,
    LAST,
    LONGEST,
    NO_SHAPE,
    SHAPE,
    SHORT,
    Cache,
    Key,
    Shapes,
    Slots,
    differs,
    find,
    flags_of,
    hash_key,
    home_of,
    likely_values,
    long_key,
    short_key,
    with_flags,
)
from cython.cimports.tokenry.engine.runtime.misses import Misses
from cython.cimports.tokenry.engine.runtime.worker import (
    BLOCK,
    CLOSES,
    CLOSING,
    FOUND,
    MISS,
    OPENING,
    OPENS,
    Edge,
    Edges,
    Hole,
    Holes,
    Lookup,
    Lookups,
)
from cython.cimports.tokenry.native.buffer import Buffer, push, room
from cython.cimports.tokenry.native.interrupts import check_interrupt
from cython.cimports.tokenry.native.memory import copy_chunks, select
from cython.cimports.tokenry.native.platform import prefetch
from cython.cimports.tokenry.native.types import isize, u8, u8p, u32, u32p

from tokenry.engine.pipeline.workspace import LONGEST_SNIPPET, TOO_LONG

# A flush comes after this many characters of misses, or values of output.
BATCH = cython.declare(cython.const[isize], 4096)
STAGE = cython.declare(cython.const[isize], 32768)


@cython.final
@cython.cclass
class Worker:
    """One thread's cache and scratch space.

    The caller sets the options in `work`. `output` gets each document's values
    between those of `before` and `after`, and `ends` gets the length of `output` after each.
    """

    def __init__(self, pipeline: Pipeline, scanner: Scanner, cache: Cache, aligned: bool) -> None:
        self.pipeline, self.scanner, self.cache = pipeline, scanner, cache
        self.work = Workspace()
        self.work.aligned = aligned
        self.edges = Buffer(cython.sizeof(Edge))
        self.before = self.after = Buffer(4)
        self.output, self.ends = Buffer(4), Buffer(8)
        self.text = Buffer(1, LONGEST_SNIPPET + 8 * BLOCK, TOO_LONG)
        self.staged, self.found = Buffer(4), Buffer(4)
        self.holes, self.misses = Buffer(cython.sizeof(Hole)), Misses(self.work)

    def encode(self, sources: Sources, count: isize) -> cython.int:
        self.misses.clear()
        self.staged.length = self.holes.length = self.found.length = self.edges.length = 0
        self.text.length = self.load = 0
        self.follows_opening, self.work.effort = False, 0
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
                check_interrupt(self.work, BLOCK // 32)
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
        """Stage the values of each snippet in the block that is short and in its home slot."""
        count: isize = self.scan.count - 1
        text: u8p = cython.cast(u8p, self.text.data)
        cuts: u32p = self.cuts
        shapes: u32p = self.shapes
        index: isize
        for index in range(count):
            size: cython.int = cuts[index + 1] - cuts[index]
            shapes[index] = min(size, NO_SHAPE) * SHAPE
        _mark_ends(self, count)

        lookups: Lookups = self.lookups
        table: u8p = cython.cast(u8p, self.cache.shapes)
        slots: Slots = self.cache.slots
        shift: cython.int = 64 - self.cache.bits
        for index in range(count):
            key: Key = short_key(cython.cast(Shapes, table + shapes[index]), text + cuts[index])
            slot: Slots = slots + (hash_key(key) >> shift)
            lookups[index].key, lookups[index].home = key, slot
            prefetch(slot)

        room(self.staged, INLINE * count)
        staged: u32p = cython.cast(u32p, self.staged.data)
        place: isize = self.staged.length
        holes: Holes = cython.cast(Holes, room(self.holes, count))
        hole: Holes = holes
        for index in range(count):
            slot = lookups[index].home
            # Both the values and a hole are written. This mask, all ones or 0, keeps one of them.
            missed: isize = -cython.cast(isize, differs(slot.key, lookups[index].key) != 0)
            values: isize = slot.count
            memcpy(staged + place, slot.values, 16)
            hole.place, hole.source = place, index
            hole = cython.cast(Holes, cython.cast(u8p, hole) + (missed & cython.sizeof(Hole)))
            place += values & ~missed
        self.staged.length = place
        self.holes.length += hole - holes
        self.settle(holes, hole - holes)

        # What follows the last cut starts the next block's first snippet.
        start: isize = cuts[count]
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
            marks: u32 = self.shapes[snippet] // SHAPE
            if marks > SHORT:  # the quick key was a stand-in, so the real one is made now
                text: u8p = block + self.cuts[snippet]
                key: Key = long_key(text, min(size, LONGEST + 1))
                if size <= SHORT:
                    key = short_key(self.cache.shapes + size, text)
                key = with_flags(key, FIRST * (marks & OPENS > 0) | LAST * (marks & CLOSES > 0))
                self.lookups[snippet] = Lookup(key, home_of(self.cache, key))
                prefetch(self.lookups[snippet].home)
        for index in range(count):
            lookup: Lookups = self.lookups + holes[index].source
            prefetch(likely_values(self.cache, lookup.home, lookup.key))
        for index in range(count):
            hole: Holes = holes + index
            snippet, lookup = hole.source, self.lookups + hole.source
            text = block + self.cuts[snippet]
            size = self.cuts[snippet + 1] - self.cuts[snippet]
            if not size:
                if edge.kind == OPENING:
                    _keep(self, hole, OPENING, self.before.data, self.before.length)
                else:
                    _keep(self, hole, CLOSING, self.after.data, self.after.length)
                edge += 1
                continue
            values: cython.p_const_uint = find(self.cache, lookup.home, lookup.key, text, size)
            if values:
                _keep(self, hole, FOUND, values, lookup.home.count)
                continue
            # Where a snippet ends with a blank and its document goes on, an indentation was cut.
            blank_follows: cython.bint = _is_blank(text[size - 1]) & self.scanner.indents
            blank_follows &= not flags_of(lookup.key) & LAST
            hole.kind, hole.source = MISS, self.misses.add(lookup.key, text, size, blank_follows)
        return 0

    def flush(self) -> cython.int:
        """Encode the misses, and write out the staged values with the holes filled."""
        if self.misses.waiting.length:
            self.pipeline.run(self.work)
        staged: u32p = cython.cast(u32p, self.staged.data)
        holes: Holes = cython.cast(Holes, self.holes.data)
        # The values of the misses join those that were found, so that any hole is filled alike.
        base: u32 = self.found.length
        self.found.append(self.work.output.data, self.work.output.length)
        found: u32p = cython.cast(u32p, self.found.data)
        snippets: Snippets = cython.cast(Snippets, self.work.snippets.data)
        total: isize = self.staged.length
        index: isize
        for index in range(self.holes.length):
            hole: Holes = holes + index
            missed: cython.bint = hole.kind == MISS
            snippet: Snippets = snippets + select(missed, hole.source, 0)
            hole.source = select(missed, base + snippet.start, hole.source)
            hole.count = select(missed, snippet.count, hole.count)
            total += hole.count
        out: u32p = cython.cast(u32p, room(self.output, total))
        done: isize = 0
        for index in range(self.holes.length):
            hole = holes + index
            run: isize = hole.place - done
            memcpy(out, staged + done, 64)
            if run > 16:
                copy_chunks(out + 16, staged + done + 16, 4 * (run - 16))
            done = hole.place
            copy_chunks(out + run, found + hole.source, 4 * hole.count)
            out += run + hole.count
            if hole.kind == CLOSING:
                end: isize = out - cython.cast(u32p, self.output.data)
                cython.cast(cython.p_longlong, push(self.ends))[0] = end
        memcpy(out, staged + done, 4 * (self.staged.length - done))
        self.output.length += total
        self.staged.length = self.holes.length = self.found.length = 0
        self.misses.store(self.cache)
        self.misses.clear()
        return 0

    def is_oversized(self) -> cython.bint:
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
        _mark(worker, 0, OPENS)
    index: isize
    for index in range(worker.edges.length):
        snippet: isize = edges[index].snippet
        if edges[index].kind == OPENING and worker.scanner.starts_matter:
            worker.follows_opening = snippet + 1 == count
            _mark(worker, snippet + 1, OPENS)
        elif edges[index].kind == CLOSING and worker.scanner.indents:
            end: isize = worker.cuts[snippet]
            if end and _is_blank(worker.scan.text[end - 1]):
                _mark(worker, snippet - 1, CLOSES)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _mark(worker: Worker, snippet: isize, mark: u32) -> cython.void:
    """Give a snippet one of the shapes from NO_SHAPE on, which miss, and which carry the marks."""
    worker.shapes[snippet] = max(worker.shapes[snippet], NO_SHAPE * SHAPE) | mark * SHAPE


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_blank(byte: u8) -> cython.bint:
    return byte == ord(" ") or byte == ord("\t")


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _keep(
    worker: Worker, hole: Holes, kind: u32, values: cython.p_const_void, count: u32
) -> cython.int:
    """Note the values that are to fill a hole."""
    hole.kind, hole.source, hole.count = kind, worker.found.length, count
    copy_chunks(room(worker.found, count), values, 4 * count)
    worker.found.length += count
    return 0
