"""Runs a model's packed merges on the text of its own tokens, to see which of them count."""

from typing import Any

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.cpython.unicode import PyUnicode_AsEncodedString
from cython.cimports.libc.stdlib import qsort

from tokenry.spec.models import BPE

Merge: Any = cython.struct(left=cython.int, right=cython.int, joined=cython.int, rank=cython.int)
Merges: Any = cython.typedef(cython.pointer[Merge])
Symbol: Any = cython.struct(id=cython.int, previous=cython.int, following=cython.int)

_NO_MERGE = cython.declare(cython.ulonglong, 1 << 63)


@cython.final
@cython.cclass
class Replay:
    """`merges` are the model's in order of rank, without the earlier copies of a repeated pair."""

    merges = cython.declare(bytes, visibility="readonly")
    _tokens: tuple[str | None, ...]
    _letters: dict[str | None, int]
    _memory: bytearray
    _slots: Merges  # open addressing, by the pair; a free slot's rank is -1
    _mask: cython.uint
    _seed: cython.ulonglong
    _symbols: cython.pointer[Symbol]
    _symbol_memory: bytearray
    _tree_memory: bytearray

    def __init__(self, model: BPE) -> None:
        self._tokens, self.merges = model.tokens, model.merges
        self._letters = {t: id for id, t in enumerate(self._tokens) if t and len(t) == 1}
        count: cython.Py_ssize_t = len(self.merges) // cython.sizeof(Merge)
        self._mask = (1 << int(count * 3 // 2).bit_length()) - 1
        self._memory = bytearray(b"\xff") * (cython.sizeof(Merge) * (self._mask + 1))
        self._slots = _start(self._memory)
        self._seed = hash(__name__) & 0xFFFFFFFF  # differs by process: no file can aim to collide
        kept = bytearray(self.merges)
        merges: Merges = _start(kept)
        first: cython.Py_ssize_t = count
        index: cython.Py_ssize_t
        for index in range(count - 1, -1, -1):
            slot: Merges = self._slot(merges[index].left, merges[index].right)
            if slot.rank < 0:
                first -= 1
                slot[0] = merges[first] = merges[index]
        self.merges = _in_order(kept[first * cython.sizeof(Merge) :])

    def finals(self) -> bytes:
        """For each token that its own text merges into, the last merge; in order of rank."""
        finals = bytearray()
        for id in {*memoryview(self.merges).cast("I")[2::4]}:
            token = self._tokens[id] or ""
            last: Merges = self._run(token)
            if last and self._symbols[0].following == len(token):
                finals += cython.cast(cython.p_char, last)[: cython.sizeof(Merge)]
            PyErr_CheckSignals()
        return _in_order(finals)

    def ids(self, text: str) -> list[int]:
        """What a text merges into. A letter that is no token gives -1."""
        self._run(text)
        return [self._symbols[at].id for at in range(len(text)) if self._symbols[at].following]

    @cython.cfunc
    @cython.exceptval(check=False)
    def _slot(self, left: cython.int, right: cython.int) -> Merges:
        """The slot that has a pair, or the free one where it belongs."""
        multiplier: cython.ulonglong = 0x9E3779B97F4A7C15
        mixed: cython.ulonglong = (self._seed ^ left) * multiplier
        place: cython.uint = (mixed ^ (mixed >> 32) ^ right) * multiplier >> 32
        while True:
            slot: Merges = self._slots + (place & self._mask)
            if slot.rank < 0 or (slot.left == left and slot.right == right):
                return slot
            place += 1

    @cython.cfunc
    def _run(self, text: str) -> Merges:
        """Give the last merge, if any. A symbol that is merged away has no `following`.

        A tournament tree holds the rank and place of each pair, with the least at its root.
        """
        size: cython.int = len(text)
        self._symbol_memory = bytearray(cython.sizeof(Symbol) * (size + 1))
        self._tree_memory = bytearray(b"\xff") * (16 * (size + 1))
        self._symbols = cython.cast(cython.pointer[Symbol], _start(self._symbol_memory))
        symbols: cython.pointer[Symbol] = self._symbols
        tree = cython.cast(cython.p_ulonglong, _start(self._tree_memory))
        at: cython.int
        for at in range(size):
            symbols[at] = Symbol(
                id=self._letters.get(text[at], -1), previous=at - 1, following=at + 1
            )
        for at in range(size):
            self._offer(tree, size, at)
        last: Merges = cython.NULL
        while tree[1] < _NO_MERGE:
            at = tree[1] & 0xFFFFFFFF
            right: cython.int = symbols[at].following
            last = self._slot(symbols[at].id, symbols[right].id)
            symbols[at].id, symbols[at].following = last.joined, symbols[right].following
            symbols[symbols[at].following].previous, symbols[right].following = at, 0
            self._offer(tree, size, right)
            self._offer(tree, size, at)
            self._offer(tree, size, max(symbols[at].previous, 0))
        return last

    @cython.cfunc
    @cython.exceptval(check=False)
    def _offer(self, tree: cython.p_ulonglong, size: cython.int, at: cython.int) -> cython.void:
        """Enter the pair that starts at a place."""
        node: cython.Py_ssize_t = size + at
        tree[node] = _NO_MERGE
        if 0 < self._symbols[at].following < size:
            right: cython.int = self._symbols[self._symbols[at].following].id
            rank: cython.longlong = self._slot(self._symbols[at].id, right).rank
            tree[node] = cython.cast(cython.ulonglong, rank) << 32 | at
        while node > 1:
            node //= 2
            tree[node] = min(tree[2 * node], tree[2 * node + 1])


def has_ties(merges: bytes) -> bool:
    """Whether two of these merges, which are in order, share a rank."""
    merge: Merges = cython.cast(Merges, cython.cast(cython.p_char, merges))
    index: cython.Py_ssize_t
    for index in range(1, len(merges) // cython.sizeof(Merge)):
        if merge[index].rank == merge[index - 1].rank:
            return True
    return False


def first_mismatch(merges: bytes, tokens: tuple[str | None, ...], skipped: int) -> int | None:
    """The first merge whose token is not its halves joined, less `skipped` bytes of the right."""
    spellings: list[bytes] = [
        PyUnicode_AsEncodedString(t or "", "utf-8", "surrogatepass") for t in tokens
    ]
    merge: Merges = cython.cast(Merges, cython.cast(cython.p_char, merges))
    index: cython.Py_ssize_t
    for index in range(len(merges) // cython.sizeof(Merge)):
        left: bytes = spellings[merge[index].left]
        right: bytes = spellings[merge[index].right]
        joined: bytes = spellings[merge[index].joined]
        if skipped:
            right = right[skipped:]
        if not (
            len(left) + len(right) == len(joined)
            and joined.startswith(left)
            and joined.endswith(right)
        ):
            return index
    return None


@cython.cfunc
@cython.exceptval(check=False)
def _start(memory: bytearray) -> Merges:
    return cython.cast(Merges, cython.cast(cython.p_char, memory))


@cython.cfunc
def _in_order(packed: bytearray) -> bytes:
    merges: Merges = _start(packed)
    count: cython.Py_ssize_t = len(packed) // cython.sizeof(Merge)
    index: cython.Py_ssize_t
    for index in range(1, count):
        if merges[index].rank <= merges[index - 1].rank:
            qsort(merges, count, cython.sizeof(Merge), _compare)
            break
    return bytes(packed)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _compare(first: cython.p_const_void, second: cython.p_const_void) -> cython.int:
    a: Merges = cython.cast(Merges, first)
    b: Merges = cython.cast(Merges, second)
    order: cython.int = a.rank - b.rank or a.joined - b.joined or a.left - b.left
    return order or a.right - b.right
