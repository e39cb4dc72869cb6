"""BPE's loop: merge the pair of lowest rank until none is left.

One merge cannot start before the look-ups of the one before have come back from memory. So all
the pieces of a batch advance together, a merge a round, and their look-ups overlap. For the same
reason no branch depends on a look-up.

A piece's symbols are a linked list. Each has a key, the rank and place of the pair that it starts,
and the least key is found in a tournament tree: up to ROOT keys are compared directly, and more
get levels that each hold the least of FAN keys below. Keys are compared as doubles, which order as
their bits do and take one instruction; RANK_BIAS keeps them clear of the subnormal ones.
"""

import cython
from cython.cimports.tokenry.engine.buffer import room
from cython.cimports.tokenry.engine.models.merging import Jobs, Symbols
from cython.cimports.tokenry.engine.models.pairs import (
    NO_RANK,
    Merges,
    Pairs,
    Table,
    bucket_of,
    candidate,
    hash_pair,
    rank_of,
)
from cython.cimports.tokenry.engine.native import isize, load64, prefetch, u32, u64, u64p
from cython.cimports.tokenry.engine.work import Work, admits, pulse

FAN = cython.declare(cython.const[u32], 8)
ROOT = cython.declare(cython.const[u32], 12)
NO_KEY = cython.declare(cython.const[u64], 0x3FFFFFFFFFFFFFFF)


def merge_all(pairs: Pairs, work: Work, guarded: cython.bint) -> cython.int:
    """Finish every job. If `guarded`, a merge can give a control token, which may be barred."""
    active: cython.pointer[Jobs] = cython.cast(
        cython.pointer[Jobs], room(work.active, work.jobs.length)
    )
    table: Table = pairs.table
    symbols: Symbols = cython.cast(Symbols, work.symbols.data)
    index: isize
    for index in range(work.symbols.length - 1):
        _ask(cython.address(table), symbols + index, symbols + index + 1)
    for index in range(work.symbols.length - 1):
        _fetch(cython.address(table), symbols + index)
    pulse(work, work.symbols.length >> 2)
    count: isize = _start(work, active)
    while count:
        for index in range(count):
            job: Jobs = active[index]
            best: Symbols = job.symbols + job.place
            if guarded and not admits(work, job.piece, best.merge.joined):
                job.gone, best.merge = job.place, cython.address(pairs.barred)
            else:
                _merge(cython.address(table), job)
        for index in range(count):
            job = active[index]
            if job.gone != job.place:
                best = job.symbols + job.place
                _fetch(cython.address(table), best)
                _fetch(cython.address(table), job.symbols + best.previous)
        remaining: isize = 0
        for index in range(count):
            job = active[remaining] = active[index]
            remaining += _update_tree(job)
        count = remaining
        pulse(work, count + 16)
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _start(work: Work, active: cython.pointer[Jobs]) -> isize:
    """Link each job's symbols, and give each its key. Returns how many jobs can merge."""
    jobs: Jobs = cython.cast(Jobs, work.jobs.data)
    symbols: Symbols = cython.cast(Symbols, work.symbols.data)
    # With FAN = 8, a tree's upper levels and the padding add less than a quarter and two roots.
    keys: u64p = cython.cast(
        u64p, room(work.keys, work.symbols.length * 5 // 4 + 3 * ROOT * work.jobs.length)
    )
    count: isize = 0
    index: isize
    place: isize
    for index in range(work.jobs.length):
        job: Jobs = jobs + index
        job.keys, job.symbols = keys, symbols
        size: isize = job.count - 1
        _clear(keys, ROOT)
        for place in range(1, size):
            symbols[place].previous, symbols[place].next = place - 1, place + 1
            keys[place] = _key(symbols, place, place + 1)
        keys = _fill_tree(job)
        active[count] = job
        count += _choose(job, keys)
        keys += ROOT
        symbols += size
        pulse(work, size >> 2)
    return count


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _merge(table: cython.pointer[Table], job: Jobs) -> cython.void:
    """Merge the best pair, and ask for the two pairs that this makes."""
    symbols: Symbols = job.symbols
    best: Symbols = symbols + job.place
    after: isize = symbols[best.next].next
    job.gone = best.next
    best.id, best.next = best.merge.joined, after
    symbols[after].previous = job.place
    _ask(table, symbols + best.previous, best)
    _ask(table, best, symbols + after)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _ask(table: cython.pointer[Table], left: Symbols, right: Symbols) -> cython.void:
    hash: u64 = hash_pair(table, left.id, right.id)
    left.merge = cython.cast(Merges, hash)
    prefetch(table.buckets + bucket_of(table, hash))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _fetch(table: cython.pointer[Table], left: Symbols) -> cython.void:
    left.merge = candidate(table, cython.cast(u64, left.merge))
    prefetch(left.merge)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _key(symbols: Symbols, left: isize, right: isize) -> u64:
    return rank_of(symbols[left].merge, symbols[left].id, symbols[right].id) << 32 | left


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _clear(keys: u64p, count: isize) -> cython.void:
    index: isize
    for index in range(count):
        keys[index] = NO_KEY


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _fill_tree(job: Jobs) -> u64p:
    """Make the levels above the symbols' own keys, and return the root."""
    level: u64p = job.keys
    size: u32 = job.count - 1
    block: u32
    while size > ROOT:
        _clear(level + size, FAN)
        size = _blocks(size)
        above: u64p = level + size * FAN
        _clear(above, ROOT)
        for block in range(size):
            above[block] = _least(level + block * FAN, FAN)
        level = above
    return level


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _update_tree(job: Jobs) -> cython.bint:
    """Carry up the three keys that a merge changed."""
    symbols: Symbols = job.symbols
    level: u64p = job.keys
    place: isize = job.place
    before: isize = symbols[place].previous
    gone: isize = job.gone
    level[gone] = NO_KEY
    level[before] = _key(symbols, before, place)
    level[place] = _key(symbols, place, symbols[place].next)
    size: u32 = job.count - 1
    while size > ROOT:
        size = _blocks(size)
        above: u64p = level + size * FAN
        before, place, gone = before // FAN, place // FAN, gone // FAN
        above[before] = _least(level + before * FAN, FAN)
        above[place] = _least(level + place * FAN, FAN)
        above[gone] = _least(level + gone * FAN, FAN)
        level = above
    return _choose(job, level)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _choose(job: Jobs, root: u64p) -> cython.bint:
    """Note the best pair. Returns whether it can be merged."""
    best: u64 = _least(root, ROOT)
    job.place = cython.cast(u32, best)
    return best >> 32 < NO_RANK


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _least(keys: u64p, count: isize) -> u64:
    numbers: cython.p_double = cython.cast(cython.p_double, keys)
    even: cython.double = numbers[0]
    odd: cython.double = numbers[1]
    index: isize
    for index in range(1, count // 2):
        even, odd = min(numbers[2 * index], even), min(numbers[2 * index + 1], odd)
    even = min(even, odd)
    return load64(cython.address(even))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _blocks(size: u32) -> u32:
    return (size + FAN - 1) // FAN
