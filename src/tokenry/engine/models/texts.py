"""The bytes that each token stands for, packed for the loops that study a vocabulary at load."""

# mypy: disable-error-code="attr-defined"
# (the attributes are declared in the .pxd, and the compiler checks them)

import cython
from cython.cimports.tokenry.engine.buffer import Buffer, room
from cython.cimports.tokenry.engine.native import i32, isize, u8p, u32
from cython.cimports.tokenry.engine.utf8 import write_utf8

from tokenry.spec.alphabet import BYTE_ALPHABET


@cython.final
@cython.cclass
class Texts:
    """UTF-8 or, if `spelled`, a byte for each character. A token that cannot be so is empty."""

    def __init__(self, tokens: tuple[str | None, ...], spelled: cython.bint) -> None:
        self.memory, self.starts, self.count = Buffer(1), Buffer(cython.sizeof(isize)), len(tokens)
        starts: cython.pointer[isize] = cython.cast(
            cython.pointer[isize], self.starts.fill(self.count + 1, 0)
        )
        values = cython.declare(i32[0x200])
        values[:] = [BYTE_ALPHABET.find(chr(c)) for c in range(0x200)]
        id: isize
        c: cython.Py_UCS4
        for id in range(self.count):
            token: str = "" if tokens[id] is None else cython.cast(str, tokens[id])
            data: u8p = cython.cast(u8p, room(self.memory, 4 * len(token)))
            size: isize = 0
            invalid: i32 = 0
            for c in token:
                if spelled:
                    value: i32 = values[min(cython.cast(u32, c), 0x1FF)]
                    data[size] = value
                    size, invalid = size + 1, invalid | value
                else:
                    size += write_utf8(data + size, c)
            self.memory.length += size if invalid >= 0 else 0
            starts[id + 1] = self.memory.length
