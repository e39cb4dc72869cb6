"""Many texts as views of UTF-8 that lies elsewhere, with no Python object for each."""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

from collections.abc import Iterator
from typing import Any

import cython
from cython.cimports.cpython.memoryview import PyMemoryView_GET_BUFFER
from cython.cimports.tokenry.native.buffer import Buffer, room
from cython.cimports.tokenry.native.strings import String
from cython.cimports.tokenry.native.types import isize, u8p
from cython.cimports.tokenry.native.views import Places

from tokenry.errors import ArgumentError


@cython.final
@cython.cclass
class TextViews:
    """The engine encodes these in place of a list of `str`. It reads a stray byte as U+FFFD.

    >>> from array import array
    >>> texts = TextViews()
    >>> texts.extend(b"one, two", array("q", [0, 5]), array("q", [3, 8]))
    >>> list(texts)
    ['one', 'two']
    """

    def __init__(self) -> None:
        self.items = Buffer(cython.sizeof(String))
        self.owners: list[memoryview] = []

    def extend(self, data: Any, starts: Places, ends: Places) -> None:
        """Add `data[start:end]` for each start and end. `data` must not change while it is used."""
        view = memoryview(data).cast("B")
        self.owners.append(view)
        first: u8p = cython.cast(u8p, PyMemoryView_GET_BUFFER(view).buf)
        size: isize = len(view)
        count: isize = min(len(starts), len(ends))
        items = cython.cast(cython.pointer[String], room(self.items, count))
        at: isize
        for at in range(count):
            if not 0 <= starts[at] <= ends[at] <= size:
                raise ArgumentError(f"text {at} does not lie within its {size} bytes of data")
            items[at] = String(first + starts[at], ends[at] - starts[at])
        self.items.length += count

    def __len__(self) -> int:
        return self.items.length

    def __iter__(self) -> Iterator[str]:
        at: isize
        for at in range(self.items.length):
            item: String = cython.cast(cython.pointer[String], self.items.data)[at]
            yield item.data[: item.size].decode("utf-8", "replace")
