"""Walks the long arrays of strings in a header. A string is its size in 8 bytes, then its UTF-8.

`skip_strings` checks every size against the data. The other functions rely on that check, so they
take only an array that it has passed over.
"""

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.libc.string import memchr, memcpy
from cython.cimports.tokenry.native.buffer import Buffer, room
from cython.cimports.tokenry.native.merges import Merge, MergeList
from cython.cimports.tokenry.native.types import i32, isize, u8p, u64
from cython.cimports.tokenry.spec.packer import Packer

from tokenry.errors import FormatError
from tokenry.spec.merges import pack_pairs


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _size_at(place: u8p) -> u64:
    size: u64 = 0
    memcpy(cython.address(size), place, 8)
    return size


def skip_strings(data: bytearray, at: isize, count: isize) -> tuple[int, int]:
    """Pass over as many of `count` strings as the data holds whole.

    Gives the place after them, and how many are left.
    """
    text: u8p = data
    end: isize = len(data)
    while count and end - at >= 8 and _size_at(text + at) <= cython.cast(u64, end - at - 8):
        at += 8 + _size_at(text + at)
        count -= 1
    return at, count


def read_strings(data: bytes, at: isize, count: isize) -> list[str]:
    """The strings of an array. As in llama.cpp, each one ends at its first NUL."""
    text: u8p = data
    strings: list[str] = []
    for _ in range(count):
        start: u8p = text + at + 8
        size: isize = _size_at(text + at)
        at += 8 + size
        nul: u8p = cython.cast(u8p, memchr(start, 0, size))
        size = nul - start if nul else size
        try:
            strings.append(start[:size].decode("utf-8"))
        except UnicodeDecodeError:
            raise FormatError(f"item {len(strings)}, {start[:size]!r:.200}, is not UTF-8") from None
    return strings


def read_merges(data: bytes, start: isize, count: isize, tokens: tuple[str | None, ...]) -> bytes:
    """Pack an array of merges such as "a b", making no `str` unless one of them is at fault."""
    text: u8p = data
    packer: Packer = Packer(tokens)
    scratch: Buffer = Buffer(1)
    at: isize = start
    rank: isize
    for rank in range(count):
        merge: u8p = text + at + 8
        size: isize = _size_at(text + at)
        at += 8 + size
        cut: isize = 1  # the left token may itself be a space
        while cut < size and merge[cut] != ord(" "):
            cut += 1
        if cut >= size - 1:
            break
        joined: u8p = cython.cast(u8p, room(scratch, size))
        memcpy(joined, merge, cut)
        memcpy(joined + cut, merge + cut + 1, size - cut - 1)
        if not packer.select(joined, size - 1):
            break
        packer.propose(cut, rank)
        if rank % 4096 == 0:
            PyErr_CheckSignals()
    packed = bytes(packer.flush())
    if len(MergeList(packed)) == count:
        return packed
    ids = {token: id for id, token in enumerate(tokens) if token is not None}
    return pack_pairs(ids, map(_halves, read_strings(data, start, count)))  # which names the fault


def _halves(merge: str) -> tuple[str, str] | str:
    cut = merge.find(" ", 1)
    return (merge[:cut], merge[cut + 1 :]) if cut > 0 else merge.strip()


def usable_merges(packed: bytes, size: isize, special: list[int]) -> bytes:
    """The first copy of each merge, less those that make or use a `special` token.

    Every id is below `size`. Text never merges into a special token, and the engine is faster if
    no merge could.
    """
    merges: MergeList = MergeList(packed)
    flags = bytearray(size)
    for id in special:
        flags[id] = True
    is_special: u8p = flags
    # The merges that make one token form a chain: `latest` by token, and `earlier` by merge.
    links: Buffer = Buffer(cython.sizeof(i32))
    latest = cython.cast(cython.pointer[i32], links.fill(size + merges.count, 0xFF))
    earlier: cython.pointer[i32] = latest + size
    kept: Buffer = Buffer(cython.sizeof(Merge))
    at: isize
    for at in range(merges.count):
        merge: Merge = merges.items[at]
        copy: i32 = latest[merge.joined]
        while copy >= 0 and merges.items[copy].left != merge.left:
            copy = earlier[copy]
        uses_special: cython.bint = is_special[merge.left] | is_special[merge.right]
        if copy < 0 and not (uses_special or is_special[merge.joined]):
            earlier[at], latest[merge.joined] = latest[merge.joined], at
            kept.append(cython.address(merge), 1)
    return bytes(kept)
