"""Many strings as bytes, end to end, for the loops that go through a whole vocabulary."""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

from collections.abc import Collection

import cython
from cython.cimports.tokenry.native.buffer import Buffer, room
from cython.cimports.tokenry.native.strings import String, string_at
from cython.cimports.tokenry.native.types import i32, isize, u8p, u32
from cython.cimports.tokenry.native.utf8 import write_utf8


@cython.final
@cython.auto_pickle(True)
@cython.cclass
class Strings:
    """Holds each text as UTF-8 or, given an `alphabet` of 256 letters, as a byte for each letter.

    None becomes an empty string, and so does a text with a letter that the alphabet lacks.
    """

    def __init__(self, texts: Collection[str | None], alphabet: str = "") -> None:
        self.memory, self.starts, self.count = Buffer(1), Buffer(cython.sizeof(isize)), len(texts)
        starts = cython.cast(cython.pointer[isize], self.starts.fill(self.count + 1, 0))
        # By code point: its byte, or -1. The last entry stands for all higher code points.
        table: Buffer = Buffer(4)
        last: u32 = ord(max(alphabet, default="\0")) + 1
        values = cython.cast(cython.pointer[i32], table.fill(last + 1, 0xFF))
        for byte, letter in enumerate(alphabet):
            values[ord(letter)] = byte
        translates: cython.bint = bool(alphabet)
        c: cython.Py_UCS4
        for item in texts:
            text: str = "" if item is None else cython.cast(str, item)
            data: u8p = cython.cast(u8p, room(self.memory, 4 * len(text)))
            size: isize = 0
            union: i32 = 0  # of the values, so it is negative if one of them is
            for c in text:
                if translates:
                    value: i32 = values[min(cython.cast(u32, c), last)]
                    data[size] = value
                    size, union = size + 1, union | value
                else:
                    size += write_utf8(data + size, c)
            self.memory.length += size if union >= 0 else 0
            starts += 1
            starts[0] = self.memory.length

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, index: isize) -> str:
        """A text that is held as UTF-8."""
        if not 0 <= index < self.count:
            raise IndexError(index)
        string: String = string_at(self, index)
        return string.data[: string.size].decode("utf-8", "surrogateescape")
