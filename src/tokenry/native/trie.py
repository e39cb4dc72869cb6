"""A trie over code points. The plain version is a dict from `(node, letter)` to the child node.

That dict is one open-addressed table, and a node's number is its slot counted from 1. Two tricks:

- A slot is chosen by the hash of the whole path, not of the parent's number. So the slots of a
  text's next letters are known, and can be fetched, before the earlier ones have been read.
- A node has a 32-bit filter of its children's letters. Most walks end there, without a probe.

At least a third of the slots are free, which ends every probe.
"""

from collections.abc import Sequence

import cython
from cython.cimports.tokenry.native.buffer import Buffer
from cython.cimports.tokenry.native.platform import prefetch
from cython.cimports.tokenry.native.trie import Cursor, Node, extend_hash, home_node, probe
from cython.cimports.tokenry.native.types import i32, isize, u32, u64

_AHEAD = cython.declare(cython.const[isize], 4)  # keys whose nodes are being fetched


@cython.final
@cython.cclass
class Trie:
    """Maps each of `keys` to its index. None and "" are left out; the last copy of a key wins."""

    def __init__(self, keys: Sequence[str | None]) -> None:
        self.memory = Buffer(cython.sizeof(Node), 1 << 31)
        self.root = Cursor(hash=0, number=0xFFFFFFFF, children=0xFFFFFFFF, value=-1)
        bits = max(8, (4 * len(keys)).bit_length())
        while not self._build(tuple(keys), bits):
            bits += 1

    def __reduce__(self) -> tuple[object, ...]:
        return Trie, ((),), (self.memory, self.count)

    def __setstate__(self, state: tuple[Buffer, int]) -> None:
        self.memory, self.count = state
        self.nodes = cython.cast(cython.pointer[Node], self.memory.data)
        self.mask = self.memory.length - 1
        self.shift = 64 - int(self.mask).bit_length()

    def _build(self, keys: tuple[str | None, ...], bits: int) -> bool:
        self.memory.fill(1 << bits, 0)
        self.__setstate__((self.memory, 0))
        index: isize
        for index in range(len(keys)):
            if index + _AHEAD < len(keys) and (later := keys[index + _AHEAD]):
                path: u64 = 0
                for character in cython.cast(str, later):
                    path = extend_hash(path, ord(character))
                    prefetch(home_node(self, path))
            if (key := keys[index]) and not self.add(key, index):
                return False
        return True

    def add(self, key: str, value: i32) -> cython.bint:
        """False if the table is too full."""
        cursor: Cursor = self.root
        node: cython.pointer[Node] = cython.NULL
        for character in key:
            letter: u32 = ord(character)
            if node:
                node.children |= cython.cast(u32, 1) << (letter % 32)
            slot: u32 = probe(self, cython.address(cursor), letter)
            node = self.nodes + slot
            if not node.parent:
                node[0] = Node(parent=cursor.number, letter=letter, value=-1, children=0)
                self.count += 1
                if self.count > self.mask // 3 * 2:
                    return False
            cursor.number = slot + 1
        node.value = value
        return True
