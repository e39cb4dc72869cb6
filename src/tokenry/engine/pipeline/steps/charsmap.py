"""A SentencePiece character map: a double-array trie of keys, and the strings that replace them.

The standard map has a quarter of a million keys, so it is searched as it is stored. A node's unit
lies at its parent's base XOR its byte, and the unit at its own base says where its image starts.
"""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

import cython
from cython.cimports.tokenry.engine.pipeline.steps.charsmap import Rule
from cython.cimports.tokenry.native.buffer import Buffer
from cython.cimports.tokenry.native.types import isize, u8, u8p, u32, u32p
from cython.cimports.tokenry.native.utf8 import is_continuation, write_utf8

from tokenry.errors import FormatError

MAX_NODES = 2_000_000
MAX_BYTES = 255  # of a key or an image; those of the standard map have up to 12 and 33

_LABEL = cython.declare(u32, 0x800000FF)  # the high bit marks the start of an image
_ENDS_KEY = cython.declare(u32, 0x100)
_START = cython.declare(u32, 0x7FFFFFFF)


@cython.final
@cython.auto_pickle(True)
@cython.cclass
class Charsmap:
    """`data` has passed the spec's check. Every rule that can match is checked here.

    If `max_key_bytes` is given, the caller looks up no longer text.
    """

    def __init__(self, data: bytes, max_key_bytes: int = MAX_BYTES + 1) -> None:
        size = int.from_bytes(data[:4], "little")
        strings = data[4 + size :]
        self._units, self._images = Buffer.holding(data[4 : 4 + size]), Buffer.holding(strings)
        self.needs_look = Buffer.holding(bytes(256))
        self._count, self._max_key_bytes = size // 4, max_key_bytes
        try:
            strings.decode()
        except UnicodeDecodeError:
            raise _damaged("its strings are not UTF-8") from None
        if max(map(len, strings.split(b"\0"))) > MAX_BYTES:
            raise FormatError(f"the character map has a replacement of over {MAX_BYTES} bytes")
        _Walk(self, None)

    def rules(self) -> dict[str, str]:
        """Each key, with what replaces it."""
        rules: dict[str, str] = {}
        _Walk(self, rules)
        return rules

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def match(self, chars: u32p, count: isize, shortest: cython.bint) -> Rule:
        """The rule of the longest or the shortest key that starts a text."""
        found: Rule = Rule(length=0, image=cython.NULL)
        units: u32p = cython.cast(u32p, self._units.data)
        base: u32 = _base(0, units[0])
        encoded = cython.declare(u8[4])
        unit: u32 = 0
        at: isize
        index: isize
        for at in range(count):
            for index in range(write_utf8(encoded, chars[at])):
                place: u32 = base ^ encoded[index]
                if place >= self._count or not encoded[index]:
                    return found
                unit = units[place]
                if unit & _LABEL != encoded[index]:
                    return found
                base = _base(place, unit)
            if unit & _ENDS_KEY:
                image: u8p = cython.cast(u8p, self._images.data) + (units[base] & _START)
                found = Rule(length=at + 1, image=image)
                if shortest:
                    break
        return found


@cython.final
@cython.cclass
class _Walk:
    """Visits every key, checks its rule, and notes it in `rules` if they are wanted."""

    map: Charsmap
    units: u32p
    rules: dict[str, str] | None
    links: Buffer
    first_child: u32p  # by base; places count from 1 here
    next_sibling: u32p  # by place
    key: u8[256]
    nodes_left: isize
    last_nul: isize

    def __init__(self, map: Charsmap, rules: dict[str, str] | None) -> None:
        self.map, self.rules, self.links = map, rules, Buffer(4)
        self.units = cython.cast(u32p, map._units.data)
        self.nodes_left, self.last_nul = MAX_NODES, bytes(map._images).rfind(0)
        bases: u32 = (map._count | 0xFF) + 1
        self.first_child = cython.cast(u32p, self.links.fill(bases + map._count, 0))
        self.next_sibling = self.first_child + bases
        place: u32
        for place in range(map._count):
            label: u32 = self.units[place] & _LABEL
            if 0 < label <= 0xFF:
                self.next_sibling[place] = self.first_child[place ^ label]
                self.first_child[place ^ label] = place + 1
        self.visit(_base(0, self.units[0]), 0, 0)

    @cython.cfunc
    def visit(self, base: u32, size: isize, missing: cython.int) -> cython.int:
        """The key so far has `size` bytes, and its last character is `missing` some."""
        child: u32 = self.first_child[base] if base <= self.map._count | 0xFF else 0
        while child and size < self.map._max_key_bytes:
            self.nodes_left -= 1
            if self.nodes_left < 0:
                raise FormatError(f"the character map is past the limit of {MAX_NODES:,} nodes")
            if size == cython.sizeof(self.key) - 1:
                raise FormatError(f"the character map has a key of over {MAX_BYTES} bytes")
            unit: u32 = self.units[child - 1]
            byte: u8 = unit & 0xFF
            self.key[size] = byte
            wanted: cython.int = (byte >= 0xC0) + (byte >= 0xE0) + (byte >= 0xF0)
            if is_continuation(byte):
                wanted = missing - 1
            if unit & _ENDS_KEY:
                if wanted:
                    raise _damaged("a key is not UTF-8")
                self.note(_base(child - 1, unit), size + 1)
            self.visit(_base(child - 1, unit), size + 1, wanted)
            child = self.next_sibling[child - 1]
        return 0

    @cython.cfunc
    def note(self, base: u32, size: isize) -> cython.int:
        images: cython.p_char = cython.cast(cython.p_char, self.map._images.data)
        start: isize = self.units[base] & _START if base < self.map._count else _START
        if start > self.last_nul or is_continuation(images[start]):
            raise _damaged("a key has no replacement")
        needs_look: u8p = cython.cast(u8p, self.map.needs_look.data)
        needs_look[self.key[0]] |= size == 1 or self.key[1] < 0x80
        if self.rules is not None:
            key = cython.cast(cython.p_char, self.key)[:size].decode("utf-8", "surrogateescape")
            self.rules[key] = (images + start).decode()
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _base(place: u32, unit: u32) -> u32:
    return place ^ (unit >> 10) << ((unit & 1 << 9) >> 6)


def _damaged(problem: str) -> FormatError:
    return FormatError(f"the normalizer's character map is damaged: {problem}")
