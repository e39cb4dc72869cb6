"""The merges of a byte-level vocabulary, packed small for `byte_merging`.

A slot is one 64-bit number: the two ids of a pair, and then its rank. It lies where the PairTable
has that pair, so the two tables share their buckets.
"""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

from collections.abc import Sequence

import cython
from cython.cimports.tokenry.native.buffer import Buffer
from cython.cimports.tokenry.native.byte_tables import NO_ID, RANK_BITS, key_in, packed, slot_of
from cython.cimports.tokenry.native.merges import Merge
from cython.cimports.tokenry.native.pair_table import RANK_BIAS, PairTable, Table
from cython.cimports.tokenry.native.types import i32, isize, u32, u32p, u64p


@cython.final
@cython.auto_pickle(True)
@cython.cclass
class ByteTables:
    """A PairTable's merges, packed. `ids` are the 256 bytes', or -1 for one that no row may hold.

    It is usable only if it `fits`: ids and ranks must be small, and a rank must make one token.
    """

    def __init__(self, pairs: PairTable, ids: Sequence[int], vocab_size: isize) -> None:
        self.fits = vocab_size < NO_ID and pairs.highest_rank >> RANK_BITS == 0
        if not self.fits:
            return
        self.buckets, self.seed, self.ids = pairs.buckets, pairs.seed, ids
        self.slots, self.joined, self.byte_pairs = Buffer(8), Buffer(4), Buffer(4)
        table: Table = pairs.table()
        slots: u64p = cython.cast(u64p, self.slots.fill_table(table.slot_count, 0xFF))
        joined = cython.cast(
            cython.pointer[i32], self.joined.fill_table(pairs.highest_rank + 1, 0xFF)
        )
        is_own: cython.bint = True
        index: isize
        for index in range(self.slots.length):
            merge: Merge = table.slots[index]
            if merge.left < NO_ID:
                rank: u32 = merge.rank - RANK_BIAS
                self.fits &= (joined[rank] < 0) | (joined[rank] == cython.cast(i32, merge.joined))
                slots[index], joined[rank] = packed(merge.left, merge.right) | rank, merge.joined
                is_own &= rank == merge.joined
        if is_own:
            self.joined = None
        keys: u32p = cython.cast(u32p, self.byte_pairs.fill(256 * 256, 0))
        for index in range(256 * 256):
            left: u32 = min(cython.cast(u32, self.ids[index % 256]), NO_ID)
            right: u32 = min(cython.cast(u32, self.ids[index // 256]), NO_ID)
            slot: u64p = slot_of(cython.address(table), slots, left, right)
            keys[index] = key_in(slot[0], packed(left, right))
