"""Packs merges that are given as a token's UTF-8 and a place to cut it, making no `str`.

A million look-ups in a large vocabulary mostly wait for memory, so they are made in batches.
"""

from collections.abc import Collection, Iterable

import cython
from cython.cimports.libc.string import memcmp, memcpy
from cython.cimports.tokenry.spec.packer import BATCH, NUMBER, Entry, Key, prefetch

from tokenry.spec.base import MAX_VOCAB_SIZE, require_id, require_vocab_size


@cython.final
@cython.cclass
class Packer:
    """`select` a token, `propose` its cuts, and `flush` in the end.

    The vocabulary is an open-addressed table. The low bits of a slot number an entry, and the rest
    are those of the token's hash. Entry 0 stands for a token that is not there.
    """

    def __init__(self, tokens: Collection[str | None], ids: Iterable[int]) -> None:
        """None stands for no token. `repeats` tells whether a token is there twice."""
        require_vocab_size(len(tokens))
        self._mask = (1 << (len(tokens) * 3 // 2).bit_length()) - 1
        self._packed = bytearray()
        sizes = [
            cython.sizeof(Key) * 2 * BATCH,
            cython.sizeof(Entry) * (len(tokens) + 2),
            4 * (self._mask + 1),
            16 * BATCH,
        ]
        self._memory = [bytearray(size) for size in sizes]
        self._halves = cython.cast(cython.pointer[Key], cython.cast(cython.p_char, self._memory[0]))
        self._entries = cython.cast(
            cython.pointer[Entry], cython.cast(cython.p_char, self._memory[1])
        )
        self._slots = cython.cast(cython.p_uint, cython.cast(cython.p_char, self._memory[2]))
        self._merges = cython.cast(cython.p_int, cython.cast(cython.p_char, self._memory[3]))
        self._seed = hash(__name__) & 0xFFFFFFFF  # differs by process: no file can aim to collide
        self._multiplier = 0x9E3779B97F4A7C15
        self._text = "".join(filter(None, tokens)).encode(errors="surrogatepass")
        self._sizes = bytearray(len(self._text) + 1)
        self._count, self._token, self._pending = 0, 0, 0
        self.dropped = self.repeats = False
        text: cython.p_uchar = self._text
        end: cython.Py_ssize_t = 0
        for entry, id in zip(tokens, ids, strict=True):
            if entry is None:
                continue
            token: str = entry
            if not 0 <= id < MAX_VOCAB_SIZE:
                require_id(id, f"the token {token!r:.200}")
            for _ in range(len(token)):
                end += 1 + (text[end] >= 0xC0) + (text[end] >= 0xE0) + (text[end] >= 0xF0)
            self._count += 1
            self._entries[self._count].id, self._entries[self._count + 1].start = id, end
        self._index()

    @cython.cfunc
    @cython.exceptval(check=False)
    def select(self, text: cython.p_uchar, size: cython.Py_ssize_t) -> cython.bint:
        """False if there is no such token. Merges mostly make tokens in the vocabulary's order."""
        if self._token < self._count and self._holds(self._token + 1, text, size):
            self._token += 1
        elif not (self._token and self._holds(self._token, text, size)):
            self._token = self._find(self._key(text, size))
        return self._token != 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def has_size(self, size: cython.Py_ssize_t) -> cython.bint:
        """Whether any token has this many bytes."""
        return size < len(self._sizes) and self._sizes[size]

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def propose(self, cut: cython.Py_ssize_t, rank: cython.int) -> cython.int:
        """Pack a merge into the selected token, or set `dropped` if a half is not a token."""
        entry: cython.pointer[Entry] = self._entries + self._token
        text: cython.p_uchar = self._text
        text += entry.start
        at: cython.uint = self._pending
        self._halves[2 * at] = self._key(text, cut)
        self._halves[2 * at + 1] = self._key(text + cut, entry[1].start - entry.start - cut)
        self._merges[4 * at + 2], self._merges[4 * at + 3] = entry.id, rank
        self._pending += 1
        if self._pending == BATCH:
            self.flush()
        return 0

    @cython.cfunc
    def flush(self) -> bytearray:
        """Everything packed so far; the caller may append to it."""
        text: cython.p_uchar = self._text
        i: cython.uint
        for i in range(2 * self._pending):
            prefetch(self._entries + (self._slots[self._halves[i].hash & self._mask] & NUMBER))
        for i in range(2 * self._pending):
            prefetch(
                text + self._entries[self._slots[self._halves[i].hash & self._mask] & NUMBER].start
            )
        kept: cython.uint = 0
        for i in range(self._pending):
            left: cython.uint = self._find(self._halves[2 * i])
            right: cython.uint = left and self._find(self._halves[2 * i + 1])
            merge: cython.p_int = self._merges + 4 * kept
            merge[0], merge[1] = self._entries[left].id, self._entries[right].id
            merge[2], merge[3] = self._merges[4 * i + 2], self._merges[4 * i + 3]
            kept += right != 0
        self.dropped |= kept < self._pending
        self._pending = 0
        self._packed += cython.cast(cython.p_char, self._merges)[: 16 * kept]
        return self._packed

    @cython.cfunc
    @cython.exceptval(check=False)
    def _index(self) -> cython.void:
        text: cython.p_uchar = self._text
        number: cython.uint
        for number in range(1, self._count + BATCH + 1):
            # Each token is placed a batch after it was hashed.
            key: cython.pointer[Key] = self._halves + number % BATCH
            if number > BATCH:
                place: cython.uint = self._place(key[0])
                self.repeats |= self._slots[place] != 0
                self._slots[place] = key.hash & ~NUMBER | (number - BATCH)
                self._sizes[key.size] = 1
            if number <= self._count:
                entry: cython.pointer[Entry] = self._entries + number
                key[0] = self._key(text + entry.start, entry[1].start - entry.start)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _key(self, text: cython.p_uchar, size: cython.Py_ssize_t) -> Key:
        """Hash a text, and start fetching its slot."""
        mixed: cython.ulonglong = self._seed
        word: cython.ulonglong = 0
        left: cython.Py_ssize_t = size
        while left > 8:
            memcpy(cython.address(word), text + size - left, 8)
            mixed = (mixed ^ (mixed >> 32) ^ word) * self._multiplier
            left -= 8
        mixed = (mixed ^ (mixed >> 32) ^ _short_word(text + size - left, left)) * self._multiplier
        mixed = (mixed ^ (mixed >> 32) ^ size) * self._multiplier
        prefetch(self._slots + (mixed >> 32 & self._mask))
        return Key(text=text, size=size, hash=mixed >> 32)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _find(self, key: Key) -> cython.uint:
        number: cython.uint = self._slots[self._place(key)] & NUMBER
        return number

    @cython.cfunc
    @cython.exceptval(check=False)
    def _place(self, key: Key) -> cython.uint:
        """The slot that holds the key, or the empty one where it belongs."""
        place: cython.uint = key.hash & self._mask
        while self._slots[place]:
            number: cython.uint = self._slots[place] & NUMBER
            if not (self._slots[place] ^ key.hash) & ~NUMBER and self._holds(
                number, key.text, key.size
            ):
                break
            place = (place + 1) & self._mask
        return place

    @cython.cfunc
    @cython.exceptval(check=False)
    def _holds(
        self, number: cython.uint, text: cython.p_uchar, size: cython.Py_ssize_t
    ) -> cython.bint:
        tokens: cython.p_uchar = self._text
        start: cython.uint = self._entries[number].start
        end: cython.uint = self._entries[number + 1].start
        return end - start == size and not memcmp(tokens + start, text, size)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _short_word(text: cython.p_uchar, size: cython.Py_ssize_t) -> cython.ulonglong:
    """Up to eight bytes as a number, which differs between texts of one size."""
    if size < 4:
        return text[0] | text[size // 2] << 8 | text[size - 1] << 16 if size else 0
    first: cython.uint = 0
    last: cython.uint = 0
    memcpy(cython.address(first), text, 4)
    memcpy(cython.address(last), text + size - 4, 4)
    word: cython.ulonglong = first
    return word << 32 | last
