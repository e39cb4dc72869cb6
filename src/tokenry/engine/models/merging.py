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
    DIRECT,
    NO_RANK,
    Outcome,
    Pairs,
    Queries,
    Table,
    answer,
    ask,
)
from cython.cimports.tokenry.engine.native import isize, load64, u32, u64, u64p
from cython.cimports.tokenry.engine.work import Work, admits

FAN = cython.declare(cython.const[u32], 8)
ROOT = cython.declare(cython.const[u32], 16)
NO_KEY = cython.declare(cython.const[u64], 0x3FFFFFFFFFFFFFFF)
# First look-ups are answered this many at a time, before their prefetches leave the cache.
QUERIES = cython.declare(cython.const[isize], 512)


def merge_all(pairs: Pairs, work: Work, guarded: cython.bint) -> cython.int:
    """Finish every job. If `guarded`, a merge can give a control token, which may be barred."""
    queries: Queries = cython.cast(Queries, room(work.queries, QUERIES + 2 * work.jobs.length))
    active: cython.pointer[Jobs] = cython.cast(
        cython.pointer[Jobs], room(work.active, work.jobs.length)
    )
    table: Table = pairs.table
    _start(table, work, queries)
    count: isize = 0
    index: isize
    for index in range(work.jobs.length):
        job: Jobs = cython.cast(Jobs, work.jobs.data) + index
        active[count] = job
        count += _fill_tree(job)
    while count:
        query: Queries = queries
        for index in range(count):
            job = active[index]
            if guarded and not admits(work, job.piece, job.symbols[job.place].joined):
                job.before = job.gone = job.place
                job.keys[job.place] = NO_KEY
            else:
                _merge(cython.address(table), job, query)
                query += 2
        answer(cython.address(pairs.table), queries, query - queries)
        remaining: isize = 0
        for index in range(count):
            job = active[remaining] = active[index]
            remaining += _update_tree(job)
        count = remaining
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _start(table: Table, work: Work, queries: Queries) -> cython.int:
    """Link each job's symbols, and give each its key."""
    jobs: Jobs = cython.cast(Jobs, work.jobs.data)
    total: isize = 0
    index: isize
    for index in range(work.jobs.length):
        total += _tree_size(jobs[index].count - 1)
    keys: u64p = cython.cast(u64p, room(work.keys, total))
    for index in range(total):
        keys[index] = NO_KEY
    symbols: Symbols = cython.cast(Symbols, work.symbols.data)
    asked: isize = 0
    place: isize
    for index in range(work.jobs.length):
        job: Jobs = jobs + index
        job.keys, job.symbols = keys, symbols
        last: isize = job.count - 2
        symbols[last].previous, symbols[last].next = last - 1, last + 1
        for place in range(1, last):
            symbols[place].previous, symbols[place].next = place - 1, place + 1
            left: u32 = symbols[place].id - table.base
            right: u32 = symbols[place + 1].id - table.base
            if left | right < DIRECT:
                outcome: Outcome = table.direct[left * DIRECT + right]
                keys[place] = cython.cast(u64, outcome.rank) << 32 | place
                symbols[place].joined = outcome.joined
                continue
            _ask(cython.address(table), keys, symbols, place, place + 1, queries + asked)
            asked += 1
            if asked == QUERIES:
                answer(cython.address(table), queries, asked)
                asked = 0
        keys += _tree_size(job.count - 1)
        symbols += job.count
    answer(cython.address(table), queries, asked)
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _merge(table: cython.pointer[Table], job: Jobs, queries: Queries) -> cython.void:
    """Merge the best pair, and ask for the two pairs that this makes."""
    symbols: Symbols = job.symbols
    keys: u64p = job.keys
    place: isize = job.place
    before: isize = symbols[place].previous
    gone: isize = symbols[place].next
    after: isize = symbols[gone].next
    job.before, job.gone = before, gone
    symbols[place].id, symbols[place].next = symbols[place].joined, after
    symbols[after].previous = place
    keys[gone] = NO_KEY
    _ask(table, keys, symbols, before, place, queries)
    _ask(table, keys, symbols, place, after, queries + 1)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _ask(
    table: cython.pointer[Table],
    keys: u64p,
    symbols: Symbols,
    left: isize,
    right: isize,
    query: Queries,
) -> cython.void:
    ask(table, query, symbols[left].id, symbols[right].id)
    query.key, query.joined = keys + left, cython.address(symbols[left].joined)
    keys[left] = left


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _fill_tree(job: Jobs) -> cython.bint:
    level: cython.p_double = cython.cast(cython.p_double, job.keys)
    size: u32 = job.count - 1
    block: u32
    while size > ROOT:
        size = _blocks(size)
        for block in range(size):
            level[size * FAN + block] = _least(level + block * FAN, FAN)
        level += size * FAN
    return _choose(job, level)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _update_tree(job: Jobs) -> cython.bint:
    """Carry up the three keys that a merge changed."""
    before: u32 = job.before
    place: u32 = job.place
    gone: u32 = job.gone
    level: cython.p_double = cython.cast(cython.p_double, job.keys)
    size: u32 = job.count - 1
    while size > ROOT:
        size = _blocks(size)
        above: cython.p_double = level + size * FAN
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
def _choose(job: Jobs, root: cython.p_double) -> cython.bint:
    """Note the best pair. Returns whether it can be merged."""
    least: cython.double = _least(root, ROOT)
    best: u64 = load64(cython.address(least))
    job.place = cython.cast(u32, best)
    return best >> 32 < NO_RANK


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _least(keys: cython.p_double, count: isize) -> cython.double:
    least: cython.double = keys[0]
    index: isize
    for index in range(1, count):
        least = min(keys[index], least)
    return least


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _blocks(size: u32) -> u32:
    return (size + FAN - 1) // FAN


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _tree_size(size: u32) -> isize:
    total: isize = ROOT
    while size > ROOT:
        size = _blocks(size)
        total += size * FAN
    return total
