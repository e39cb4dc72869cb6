"""Checking that bytes are UTF-8, without the GIL and without decoding them. The plain version:

    state = BETWEEN
    for byte in data:
        state = following(state, byte)
    return state == BETWEEN

A table of `following` would make each step wait for a load that depends on the step before. So a
byte's nine following states are packed into one 64-bit row, six bits each, and a state is stored as
its place in a row. A step is then one shift. ASCII is passed over 16 bytes at a time.
"""

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.tokenry.native.types import isize, u64

# The states: after a fault; between characters; with one, two or three bytes of a character to
# come; and after the four first bytes that allow only some second bytes.
FAULT, BETWEEN, ONE, TWO, THREE, AFTER_E0, AFTER_ED, AFTER_F0, AFTER_F4 = range(0, 54, 6)
# Table 3-7 of the Unicode Standard, as a state, a range of bytes, and the state that follows.
_STEPS = [
    (BETWEEN, 0x00, 0x7F, BETWEEN),
    (BETWEEN, 0xC2, 0xDF, ONE),
    (BETWEEN, 0xE0, 0xE0, AFTER_E0),
    (BETWEEN, 0xE1, 0xEC, TWO),
    (BETWEEN, 0xED, 0xED, AFTER_ED),
    (BETWEEN, 0xEE, 0xEF, TWO),
    (BETWEEN, 0xF0, 0xF0, AFTER_F0),
    (BETWEEN, 0xF1, 0xF3, THREE),
    (BETWEEN, 0xF4, 0xF4, AFTER_F4),
    (ONE, 0x80, 0xBF, BETWEEN),
    (TWO, 0x80, 0xBF, ONE),
    (THREE, 0x80, 0xBF, TWO),
    (AFTER_E0, 0xA0, 0xBF, ONE),
    (AFTER_ED, 0x80, 0x9F, ONE),
    (AFTER_F0, 0x90, 0xBF, TWO),
    (AFTER_F4, 0x80, 0x8F, TWO),
]
_ROWS = cython.declare(u64[256])
for _state, _low, _high, _following in _STEPS:
    for _byte in range(_low, _high + 1):
        _ROWS[_byte] |= _following << _state
_VALID = cython.declare(u64, BETWEEN)
_LOW_BITS = cython.declare(cython.const[u64], 0x7F7F7F7F7F7F7F7F)  # all that ASCII has


def is_utf8(data: cython.p_const_uchar, size: isize) -> cython.bint:
    """Tell whether Python would decode these bytes."""
    words = cython.declare(u64[2])
    state: u64 = _VALID  # in its low six bits
    start: isize = 0
    at: isize
    while start + 16 <= size:
        memcpy(words, data + start, 16)
        if (words[0] | words[1]) & ~_LOW_BITS or state & 63 != _VALID:
            for at in range(start, start + 16):
                state = _ROWS[data[at]] >> (state & 63)
        start += 16
    for at in range(start, size):
        state = _ROWS[data[at]] >> (state & 63)
    return state & 63 == _VALID
