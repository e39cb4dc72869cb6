"""BPE's loop: merge the pair of lowest rank until none is left.

One merge cannot start before the look-ups of the one before have come back from memory. So all
the pieces of a batch advance together, a merge a round, and their look-ups overlap. For the same
reason no branch depends on a look-up.

A piece's symbols are a linked list. Each has a key, the rank and place of the pair that it starts,
and the least key is found in a tournament tree: up to ROOT keys are compared directly, and more
get levels that each hold the least of FAN keys below.
"""

import cython
from cython.cimports.tokenry.engine.buffer import room
from cython.cimports.tokenry.engine.models.merging import Jobs, Symbols
from cython.cimports.tokenry.engine.models.pairs import NO_RANK, Merges, Pairs, locate, rank_in
from cython.cimports.tokenry.engine.native import isize, prefetch, u32, u64, u64p
from cython.cimports.tokenry.engine.work import Work, admits

FAN = cython.declare(cython.const[u32], 8)
ROOT = cython.declare(cython.const[u32], 16)
NO_KEY = cython.declare(cython.const[u64], -1)


def merge_all(pairs: Pairs, work: Work, guarded: cython.bint) -> cython.int:
    """Finish every job. If `guarded`, a merge can give a control token, which may be barred."""
    jobs: Jobs = cython.cast(Jobs, work.jobs.data)
    symbols: Symbols = cython.cast(Symbols, work.symbols.data)
    work.active.length = 0
    active: cython.pointer[Jobs] = cython.cast(
        cython.pointer[Jobs], room(work.active, work.jobs.length)
    )
    total: isize = 0
    index: isize
    for index in range(work.jobs.length):
        total += _tree_size(jobs[index].count - 1)
    keys: u64p = cython.cast(u64p, work.keys.fill(total, 0xFF))

    count: isize = 0
    for index in range(work.jobs.length):
        job: Jobs = jobs + index
        job.keys = keys
        keys += _tree_size(job.count - 1)
        active[count] = job
        count += _start(pairs, job, symbols + job.first)

    while count:
        for index in range(count):
            job = active[index]
            barred: cython.bint = guarded and not admits(
                work, job.piece, symbols[job.first + job.place].joined
            )
            if barred:
                _refuse(pairs, job)
            else:
                _merge(pairs, job, symbols + job.first)
        remaining: isize = 0
        for index in range(count):
            job = active[index]
            active[remaining] = job
            remaining += _rescore(job, symbols + job.first)
        count = remaining
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _start(pairs: Pairs, job: Jobs, symbols: Symbols) -> cython.bint:
    """Link the symbols and fill the tree. Returns whether there is a pair to merge."""
    last: u32 = job.count - 1
    place: u32
    for place in range(last + 1):
        symbols[place].previous, symbols[place].next = place - 1, place + 1
    for place in range(1, last - 1):
        _score(job, symbols, place, locate(pairs, symbols[place].id, symbols[place + 1].id))
    level: u64p = job.keys
    size: u32 = last
    while size > ROOT:
        size = _blocks(size)
        for place in range(size):
            level[size * FAN + place] = _least_of_8(level + place * FAN)
        level += size * FAN
    return _choose(job, level)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _merge(pairs: Pairs, job: Jobs, symbols: Symbols) -> cython.void:
    """Merge the best pair, and start fetching the two pairs that this makes."""
    symbol: Symbols = symbols + job.place
    job.before, job.gone = symbol.previous, symbol.next
    symbol.id = symbol.joined
    symbol.next = symbols[job.gone].next
    symbols[symbol.next].previous = job.place
    job.left_slot = locate(pairs, symbols[job.before].id, symbol.id)
    job.right_slot = locate(pairs, symbol.id, symbols[symbol.next].id)
    prefetch(job.left_slot)
    prefetch(job.right_slot)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _refuse(pairs: Pairs, job: Jobs) -> cython.void:
    """Leave the best pair apart: slot 0 is empty, so `_rescore` finds no merge for it."""
    job.before = job.gone = job.place
    job.left_slot = job.right_slot = pairs.slots


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _rescore(job: Jobs, symbols: Symbols) -> cython.bint:
    """Update the three keys that a merge changed. Returns whether there is another to make."""
    before: u32 = job.before
    place: u32 = job.place
    gone: u32 = job.gone
    level: u64p = job.keys
    level[gone] = NO_KEY
    _score(job, symbols, before, job.left_slot)
    _score(job, symbols, place, job.right_slot)
    size: u32 = job.count - 1
    while size > ROOT:
        size = _blocks(size)
        above: u64p = level + size * FAN
        before, place, gone = before // FAN, place // FAN, gone // FAN
        above[before] = _least_of_8(level + before * FAN)
        above[place] = _least_of_8(level + place * FAN)
        above[gone] = _least_of_8(level + gone * FAN)
        level = above
    return _choose(job, level)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _score(job: Jobs, symbols: Symbols, place: u32, slot: Merges) -> cython.void:
    rank: u64 = rank_in(slot, symbols[place].id, symbols[symbols[place].next].id)
    job.keys[place] = rank << 32 | place
    symbols[place].joined = slot.joined


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _choose(job: Jobs, root: u64p) -> cython.bint:
    best: u64 = min(_least_of_8(root), _least_of_8(root + FAN))
    job.place = cython.cast(u32, best)
    return best >> 32 < NO_RANK


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _least_of_8(keys: u64p) -> u64:
    low: u64 = min(min(keys[0], keys[1]), min(keys[2], keys[3]))
    return min(low, min(min(keys[4], keys[5]), min(keys[6], keys[7])))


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
