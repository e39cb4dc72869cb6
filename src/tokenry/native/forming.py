"""Leave out the merges of a byte-level vocabulary that can never happen.

Wherever a token is formed, the merges inside it run as they do on its text alone. So only the last
of those can ever form it. A table of ranks allows " the" from " " + "the", " t" + "he" and
" th" + "e". If " the" alone ends with " t" + "he", the other two are never needed.
"""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.tokenry.native.buffer import Buffer, room
from cython.cimports.tokenry.native.byte_merging import LONGEST_ROW, ByteMerger, Nodes, nodes_of
from cython.cimports.tokenry.native.byte_tables import NO_ID, ByteTables
from cython.cimports.tokenry.native.merges import Merge, MergeList, Merges
from cython.cimports.tokenry.native.strings import String, Strings, string_at
from cython.cimports.tokenry.native.types import isize, u32, u32p

UNTRIED = cython.declare(cython.const[u32], 0xFFFFFFFF)  # a token too long for a ByteMerger


def forming_merges(
    tables: ByteTables, merges: MergeList, tokens: Strings
) -> tuple[MergeList, list[int]]:
    """The merges that can happen, ranked anew; and the longer tokens that they may not form."""
    memory: Buffer = Buffer(4)
    rights: u32p = cython.cast(u32p, memory.fill(tokens.count, 0))
    _find_last_merges(tables, tokens, rights)
    kept: Buffer = Buffer(cython.sizeof(Merge))
    items: Merges = cython.cast(Merges, room(kept, merges.count))
    index: isize
    highest_rank: u32 = 0
    for index in range(merges.count):
        merge: Merge = merges.items[index]
        highest_rank = max(highest_rank, merge.rank)
        items[kept.length] = merge
        kept.length += (rights[merge.joined] == merge.right) | (rights[merge.joined] == UNTRIED)
    _rank_anew(items, kept.length, highest_rank)
    unformed = [
        id for id in range(tokens.count) if rights[id] >= NO_ID and string_at(tokens, id).size > 1
    ]
    return MergeList(bytes(kept)), unformed


@cython.cfunc
def _rank_anew(items: Merges, count: isize, highest_rank: isize) -> cython.int:
    """Close the gaps between ranks. Where ids rise with ranks, they stand for them instead."""
    memory: Buffer = Buffer(4)
    earlier: u32p = cython.cast(u32p, memory.fill(highest_rank + 2, 0))  # the ranks before each
    ids_rise: cython.bint = True
    index: isize
    for index in range(count):
        earlier[items[index].rank + 1] = 1
        if index:
            ids_rise &= items[index].rank > items[index - 1].rank
            ids_rise &= items[index].joined > items[index - 1].joined
    for index in range(highest_rank + 1):
        earlier[index + 1] += earlier[index]
    for index in range(count):
        items[index].rank = items[index].joined if ids_rise else earlier[items[index].rank]
    return 0


@cython.cfunc
def _find_last_merges(tables: ByteTables, tokens: Strings, rights: u32p) -> cython.int:
    """Note the right half of the merge that forms each token: NO_ID if none does, or UNTRIED."""
    merger: ByteMerger = ByteMerger()
    first: isize = 0
    id: isize
    while first < tokens.count:
        PyErr_CheckSignals()
        last: isize = min(first + 256, tokens.count)
        merger.clear()
        for id in range(first, last):
            text: String = string_at(tokens, id)
            rights[id] = UNTRIED if text.size > LONGEST_ROW else NO_ID
            if 1 < text.size <= LONGEST_ROW and merger.add_row(tables, text.data, text.size):
                rights[id] = merger.rows.length - 1  # for now
        merger.merge_all(tables)
        for id in range(first, last):
            if rights[id] < NO_ID:
                nodes: Nodes = nodes_of(merger, rights[id])
                # An absorbed node stays as it was. The last is the first that reached the end.
                place: isize = 2
                while nodes[place].next != nodes[1].next and nodes[place].next:
                    place += 1
                is_formed: cython.bint = nodes[1].id == id and not nodes[nodes[1].next].next
                rights[id] = nodes[place].id if is_formed else NO_ID
        first = last
    return 0
