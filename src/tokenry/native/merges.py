"""A list of BPE's merges, packed into bytes: a large vocabulary has too many for an object each."""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator
from itertools import chain
from struct import iter_unpack

import cython
from cython.cimports.libc.stdlib import qsort
from cython.cimports.tokenry.native.merges import Merge, Merges
from cython.cimports.tokenry.native.types import isize

from tokenry.errors import FormatError

MERGE_SIZE = cython.sizeof(Merge)


@cython.final
@cython.cclass
class MergeList:
    """Packed merges. Each is four 32-bit numbers: the left, right and joined id, and the rank.

    >>> merges = MergeList.of([(0, 1, 2, 7), (2, 2, 3, 5)])
    >>> merges.ranks.tolist(), list(merges.by_rank())
    ([7, 5], [(2, 2, 3, 5), (0, 1, 2, 7)])
    """

    def __init__(self, packed: bytes) -> None:
        if len(packed) % MERGE_SIZE:
            raise FormatError(
                f"packed merges take {MERGE_SIZE} bytes each, not {len(packed)} in all"
            )
        self.packed, self.count = packed, len(packed) // MERGE_SIZE
        self.items = cython.cast(Merges, cython.cast(cython.p_char, packed))

    @staticmethod
    def of(merges: Iterable[Iterable[int]]) -> MergeList:
        """Pack merges that are each given as their four numbers."""
        return MergeList(array("I", chain.from_iterable(merges)).tobytes())

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[tuple[int, int, int, int]]:
        return iter_unpack("4I", self.packed)

    def __getitem__(self, part: slice) -> MergeList:
        start, stop, _ = part.indices(self.count)
        return MergeList(self.packed[start * MERGE_SIZE : stop * MERGE_SIZE])

    @property
    def lefts(self) -> memoryview:
        return self._column(0)

    @property
    def rights(self) -> memoryview:
        return self._column(1)

    @property
    def joined(self) -> memoryview:
        return self._column(2)

    @property
    def ranks(self) -> memoryview:
        return self._column(3)

    def _column(self, field: int) -> memoryview:
        return memoryview(self.packed).cast("I")[field::4]

    def ranks_rise(self) -> bool:
        """Whether each merge ranks strictly after the one before it."""
        at: isize
        for at in range(1, self.count):  # noqa: SIM110 - a generator would not be compiled
            if self.items[at].rank <= self.items[at - 1].rank:
                return False
        return True

    def by_rank(self) -> MergeList:
        """The merges in order of rank, and then of their joined, left and right ids."""
        if self.ranks_rise():
            return self
        packed = bytearray(self.packed)
        qsort(cython.cast(cython.p_char, packed), self.count, cython.sizeof(Merge), _compare)
        return MergeList(bytes(packed))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _compare(first: cython.p_const_void, second: cython.p_const_void) -> cython.int:
    """Ids and ranks are below 2 ** 31, so their differences fit an int."""
    a: Merges = cython.cast(Merges, first)
    b: Merges = cython.cast(Merges, second)
    order: cython.int = a.rank - b.rank or a.joined - b.joined or a.left - b.left
    return order or a.right - b.right
