"""One quick pass that spares most texts the search for surrogates and special tokens."""

from collections.abc import Iterable

import cython
from cython.cimports.tokenry.engine.buffer import Buffer
from cython.cimports.tokenry.engine.native import u8p


@cython.final
@cython.cclass
class Screen:
    suspects: Buffer  # by the low 16 bits of a character

    def __init__(self, tokens: Iterable[str]) -> None:
        self.suspects = Buffer(1)
        suspects: u8p = cython.cast(u8p, self.suspects.fill(0x10000, 0))
        for code in [*range(0xD800, 0xE000), *[ord(token[0]) for token in tokens if token]]:
            suspects[code & 0xFFFF] = True

    def passes(self, text: object) -> bool:
        """Whether this is a str with no surrogate, and no character that starts a token."""
        if type(text) is not str:
            return False
        suspects: u8p = cython.cast(u8p, self.suspects.data)
        character: cython.Py_UCS4
        for character in cython.cast(str, text):  # noqa: SIM110 - this compiles to a C loop
            if suspects[ord(character) & 0xFFFF]:
                return False
        return True
