"""The ids of tokens by their UTF-8, for looking up millions of halves without making a `str`."""

import cython
from cython.cimports.libc.string import memcmp
from cython.cimports.tokenry.spec.index import Entry

from tokenry.spec.base import MAX_VOCAB_SIZE, require, require_id

_NUMBER = cython.declare(cython.uint, (1 << 23) - 1)  # room to count MAX_VOCAB_SIZE from 1


@cython.final
@cython.cclass
class TokenIndex:
    """An open-addressed table, kept small because its cost is the wait for memory.

    The low bits of a slot number an entry, and the rest are those of the token's hash. Entry 0
    stands for a token that is not there.
    """

    def __init__(self, ids: dict[str, int]) -> None:
        require(len(ids) <= MAX_VOCAB_SIZE, f"there are more than {MAX_VOCAB_SIZE} tokens")
        self._mask = (1 << (len(ids) * 3 // 2).bit_length()) - 1
        self._slot_memory = bytearray(4 * (self._mask + 1))
        self._entry_memory = bytearray(cython.sizeof(Entry) * (len(ids) + 2))
        self._slots = cython.cast(cython.p_uint, cython.cast(cython.p_char, self._slot_memory))
        self._entries = cython.cast(
            cython.pointer[Entry], cython.cast(cython.p_char, self._entry_memory)
        )
        self._seed = hash(__name__) & 0xFFFFFFFF  # differs by process: no file can aim to collide
        self._multiplier = 0x9E3779B97F4A7C15
        self._text = "".join(ids).encode(errors="surrogatepass")
        self._sizes = bytearray(len(self._text) + 1)
        text: cython.p_uchar = self._text
        end: cython.Py_ssize_t = 0
        self._entries[0].id, self._count, self._last = -1, 0, 0
        token: str
        for token, id in ids.items():
            if not 0 <= id < MAX_VOCAB_SIZE:
                require_id(id, f"the token {token!r:.200}")
            for _ in range(len(token)):
                end += 1 + (text[end] >= 0xC0) + (text[end] >= 0xE0) + (text[end] >= 0xF0)
            self._count += 1
            self._entries[self._count].id, self._entries[self._count + 1].start = id, end
            self._insert(self._count)

    @cython.cfunc
    @cython.exceptval(check=False)
    def has_size(self, size: cython.Py_ssize_t) -> cython.bint:
        """Whether any token has this many bytes."""
        return size < len(self._sizes) and self._sizes[size]

    @cython.cfunc
    @cython.exceptval(check=False)
    def find(self, key: cython.p_uchar, size: cython.Py_ssize_t) -> cython.int:
        """The id of a token, or -1."""
        return self._entries[self._number(key, size)].id  # type: ignore[no-any-return]

    @cython.cfunc
    @cython.exceptval(check=False)
    def find_next(self, key: cython.p_uchar, size: cython.Py_ssize_t) -> cython.int:
        """`find`, for tokens that mostly come in the vocabulary's order, as those of merges do."""
        if self._last < self._count and self._holds(self._last + 1, key, size):
            self._last += 1
        elif not (self._last and self._holds(self._last, key, size)):
            self._last = self._number(key, size)
        return self._entries[self._last].id  # type: ignore[no-any-return]

    @cython.cfunc
    @cython.exceptval(check=False)
    def _number(self, key: cython.p_uchar, size: cython.Py_ssize_t) -> cython.uint:
        mixed: cython.uint = self._hash(key, size)
        place: cython.size_t = mixed & self._mask
        while self._slots[place]:
            number: cython.uint = self._slots[place] & _NUMBER
            if self._slots[place] ^ mixed <= _NUMBER and self._holds(number, key, size):
                return number
            place = (place + 1) & self._mask
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def _holds(
        self, number: cython.uint, key: cython.p_uchar, size: cython.Py_ssize_t
    ) -> cython.bint:
        text: cython.p_uchar = self._text
        start: cython.uint = self._entries[number].start
        end: cython.uint = self._entries[number + 1].start
        return end - start == size and not memcmp(text + start, key, size)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _insert(self, number: cython.uint) -> cython.void:
        text: cython.p_uchar = self._text
        start: cython.uint = self._entries[number].start
        size: cython.Py_ssize_t = self._entries[number + 1].start - start
        mixed: cython.uint = self._hash(text + start, size)
        place: cython.size_t = mixed & self._mask
        while self._slots[place]:
            place = (place + 1) & self._mask
        self._slots[place] = mixed & ~_NUMBER | number
        self._sizes[size] = 1

    @cython.cfunc
    @cython.exceptval(check=False)
    def _hash(self, key: cython.p_uchar, size: cython.Py_ssize_t) -> cython.uint:
        mixed: cython.ulonglong = self._seed
        i: cython.Py_ssize_t
        for i in range(size):
            mixed = (mixed ^ (mixed >> 32) ^ key[i]) * self._multiplier
        return mixed >> 32
