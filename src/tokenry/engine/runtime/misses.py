"""The snippets that the cache lacks, gathered into a batch for the plain pipeline.

Every step has a loop over a snippet's characters, whose end the processor mispredicts. So the batch
is sorted by size first, and each loop then runs as often as it did for the snippet before.
"""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

import cython
from cython.cimports.libc.string import memset
from cython.cimports.tokenry.engine.pipeline.runner import Pipeline
from cython.cimports.tokenry.engine.pipeline.workspace import Snippets, Workspace, add_snippet
from cython.cimports.tokenry.engine.runtime.cache import (
    FIRST,
    LAST,
    LONGEST,
    SHORT,
    Cache,
    Key,
    differs,
    drop,
    flags_of,
    home_of,
    is_blank,
    store,
)
from cython.cimports.tokenry.engine.runtime.misses import RECENT_BITS, SIZES, Miss, MissPointer
from cython.cimports.tokenry.native.buffer import Buffer, push, room
from cython.cimports.tokenry.native.memory import copy_chunks, same_bytes
from cython.cimports.tokenry.native.platform import prefetch
from cython.cimports.tokenry.native.types import isize, u8p, u16, u16p, u32, u32p

MOST_CONDITIONAL = cython.declare(cython.const[isize], 1 << 16)
FEWEST_SORTED = cython.declare(cython.const[isize], 32)


@cython.final
@cython.cclass
class Misses:
    def __init__(self, work: Workspace, has_indents: bool) -> None:
        self.work, self.has_indents = work, has_indents
        self.waiting, self.texts, self.order = Buffer(cython.sizeof(Miss)), Buffer(1), Buffer(4)
        self.conditional = Buffer(cython.sizeof(Key))

    def add(self, key: Key, hash: u32, text: cython.p_const_uchar, size: isize) -> isize:
        """Add a snippet to the batch, unless it is there already, and give its number there."""
        number: isize = self.waiting.length
        # `recent` is never cleared, and its numbers are cut to 16 bits, so each is only a guess.
        recent: u16p = self.recent + (hash >> (32 - RECENT_BITS))
        miss: MissPointer = cython.cast(MissPointer, self.waiting.data) + min(recent[0], number)
        if not differs(miss.key, key) and recent[0] < number and size <= LONGEST:  # noqa: SIM102
            if size <= SHORT or same_bytes(
                cython.cast(u8p, self.texts.data) + miss.text, text, size
            ):
                return recent[0]
        recent[0] = cython.cast(u16, number)
        miss = cython.cast(MissPointer, push(self.waiting))
        miss.key, miss.hash, miss.size, miss.text = key, hash, size, self.texts.length
        copy_chunks(room(self.texts, size), text, size)
        self.texts.length += size
        return number

    def encode(self, pipeline: Pipeline, cache: Cache, sorts: cython.bint) -> cython.int:
        """Run the pipeline, note each miss's values, and keep them in the cache.

        Unless it `sorts`, an error is about the first snippet that has one.
        """
        misses: MissPointer = cython.cast(MissPointer, self.waiting.data)
        texts: u8p = cython.cast(u8p, self.texts.data)
        count: isize = self.waiting.length
        order: u32p = cython.cast(u32p, room(self.order, count))
        _order(misses, count, order, sorts and count >= FEWEST_SORTED)
        self.work.clear()
        index: isize
        for index in range(count):
            miss: MissPointer = misses + order[index]
            text: u8p = texts + miss.text
            blank_follows: cython.bint = self.has_indents & is_blank(text[miss.size - 1])
            blank_follows &= not flags_of(miss.key) & LAST
            add_snippet(self.work, text, miss.size, flags_of(miss.key) & FIRST != 0, blank_follows)
        pipeline.run(self.work)

        snippets: Snippets = cython.cast(Snippets, self.work.snippets.data)
        values: u32p = cython.cast(u32p, self.work.output.data)
        cache.make_room(count)
        for index in range(count):
            prefetch(home_of(cache, misses[order[min(index + 24, count - 1)]].hash))
            miss = misses + order[index]
            miss.start, miss.count = snippets[index].start, snippets[index].count
            if miss.size > LONGEST:
                continue
            if snippets[index].uses_options:
                if self.conditional.length == MOST_CONDITIONAL:
                    continue
                self.conditional.append(cython.address(miss.key), 1)
            store(
                cache,
                home_of(cache, miss.hash),
                miss.key,
                texts + miss.text,
                miss.size,
                values + miss.start,
                miss.count,
            )
        return 0

    def forget(self, cache: Cache) -> cython.void:
        """Drop what holds only under the present options, which are about to change."""
        index: isize
        for index in range(self.conditional.length):
            drop(cache, cython.cast(cython.pointer[Key], self.conditional.data)[index])
        self.conditional.length = 0

    def clear(self) -> cython.void:
        self.waiting.length = self.texts.length = 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _order(misses: MissPointer, count: isize, order: u32p, sorts: cython.bint) -> cython.void:
    """Write the misses' numbers, by a counting sort on their sizes if it `sorts`."""
    index: isize
    if not sorts:
        for index in range(count):
            order[index] = index
        return
    ends = cython.declare(u32[SIZES])
    memset(ends, 0, cython.sizeof(ends))
    for index in range(count):
        ends[min(misses[index].size, SIZES - 1)] += 1
    for index in range(1, SIZES):
        ends[index] += ends[index - 1]
    for index in range(count):
        end: u32p = ends + min(misses[index].size, SIZES - 1)
        end[0] -= 1
        order[end[0]] = index
