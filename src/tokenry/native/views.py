"""Many texts as views of UTF-8 that lies elsewhere, with no Python object for each."""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

from __future__ import annotations

from collections.abc import Iterator

import cython
from cython.cimports.cpython.unicode import PyUnicode_DecodeUTF8
from cython.cimports.tokenry.native.buffer import Buffer
from cython.cimports.tokenry.native.strings import String
from cython.cimports.tokenry.native.types import isize, u8
from cython.cimports.tokenry.native.utf8 import is_continuation
from cython.cimports.tokenry.native.validation import is_utf8
from cython.cimports.tokenry.native.views import add_view, view_at

# Bytes that are counted in an 8-bit number, which lets the compiler count a vector at a time.
COUNTED = cython.declare(cython.const[isize], 240)


@cython.final
@cython.cclass
class TextViews:
    """The engine encodes these in place of a list of `str`. It reads a stray byte as U+FFFD.

    The methods that read all the bytes without making an object for each text release the GIL.

    >>> texts = TextViews()
    >>> texts.append(b"caf\\xc3\\xa9")
    >>> list(texts), texts.characters()
    (['café'], 4)
    """

    def __init__(self) -> None:
        self.items = Buffer(cython.sizeof(String))
        self.owners: list[object] = []

    def append(self, text: bytes) -> None:
        """Add one text."""
        self.owners.append(text)
        add_view(self, text, len(text))

    def add_all(self, other: TextViews) -> None:
        """Add the texts of `other`, without copying them."""
        self.owners += other.owners
        self.items.append(other.items.data, other.items.length)

    def selected(self, chosen: bytes) -> TextViews:
        """Return the texts whose byte in `chosen` is not zero."""
        texts: TextViews = TextViews()
        texts.owners += self.owners
        at: isize
        for at in range(min(self.items.length, len(chosen))):
            if chosen[at]:
                add_view(texts, view_at(self, at).data, view_at(self, at).size)
        return texts

    def __len__(self) -> int:
        return self.items.length

    def __iter__(self) -> Iterator[str]:
        return iter(self.decoded())

    def decoded(self) -> list[str]:
        """Return each text as a string."""
        return [_decode(view_at(self, at)) for at in range(self.items.length)]

    def utf8(self, at: isize) -> bytes:
        """Return a copy of one text's bytes."""
        if not 0 <= at < self.items.length:
            raise IndexError(at)
        return view_at(self, at).data[: view_at(self, at).size]

    def joined(self, end: u8) -> Buffer:
        """Return the bytes of all the texts, with the byte `end` after each."""
        joined: Buffer = Buffer(1)
        at: isize
        with cython.nogil:
            for at in range(self.items.length):
                joined.append(view_at(self, at).data, view_at(self, at).size)
                joined.append(cython.address(end), 1)
        return joined

    def characters(self) -> int:
        """Return the number of characters in all the texts, if they are valid UTF-8."""
        count: isize = 0
        at: isize = 0
        with cython.nogil:
            while at < self.items.length:
                count += _characters(_next_run(self, cython.address(at)))
        return count

    def is_utf8(self) -> bool:
        """Tell whether each of the texts is valid UTF-8."""
        is_valid: cython.bint = True
        at: isize = 0
        with cython.nogil:
            while is_valid and at < self.items.length:
                run: String = _next_run(self, cython.address(at))
                is_valid = is_utf8(run.data, run.size)
        return bool(is_valid)


@cython.cfunc
@cython.inline
def _decode(text: String) -> str:
    return PyUnicode_DecodeUTF8(cython.cast(cython.p_char, text.data), text.size, "replace")


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _next_run(texts: TextViews, at: cython.pointer[isize]) -> String:
    """Return text `at[0]` together with those that touch it in memory, and move past them.

    One long loop is faster than many short ones. A run stops before a text that starts inside a
    character, so that it is valid only if each of its texts is.
    """
    run: String = view_at(texts, at[0])
    at[0] += 1
    while at[0] < texts.items.length:
        text: String = view_at(texts, at[0])
        if text.data != run.data + run.size or (text.size and is_continuation(text.data[0])):
            break
        run.size += text.size
        at[0] += 1
    return run


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _characters(text: String) -> isize:
    count: isize = text.size
    start: isize = 0
    at: isize
    while start < text.size:
        continuations: u8 = 0
        for at in range(start, min(start + COUNTED, text.size)):
            continuations += is_continuation(text.data[at])
        count, start = count - continuations, start + COUNTED
    return count
