"""Parses the lines of a rank file, of which there are hundreds of thousands.

The plain version is:

    for line in data.splitlines():
        token, rank = line.split()
        tokens.append(base64.b64decode(token)); ranks.append(int(rank))

That makes several objects for each line. Here one pointer passes over the file and decodes the
base64 as it goes, so only the token and the rank become objects.

No scan checks for the end of the file: Python keeps a NUL after the last byte of any `bytes`, and
NUL belongs to no field. A rank has at most nine digits, so it fits a C int.
"""

from array import array
from typing import NoReturn

import cython
from cython.cimports.cpython.unicode import PyUnicode_2BYTE_KIND, PyUnicode_FromKindAndData

from tokenry.errors import FormatError
from tokenry.native.alphabet import BYTE_ALPHABET
from tokenry.spec.base import MAX_VOCAB_SIZE, require_vocab_size

_BASE64 = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
# The value of each byte as a digit of base64, or 255 if it is none.
_DIGITS = cython.declare(bytes, bytes([_BASE64.find(byte) & 0xFF for byte in range(256)]))
_MAX_LINES = cython.declare(cython.Py_ssize_t, MAX_VOCAB_SIZE)
# The letter that spells each byte, in 16 bits.
_LETTERS = cython.declare(bytes, array("H", map(ord, BYTE_ALPHABET)).tobytes())


def read_lines(data: bytes) -> tuple[list[bytes], list[int]]:
    r"""The tokens and their ranks. Blank lines, and blanks around a field, are ignored.

    >>> read_lines(b"IQ== 0\nIHRoZQ== 262\n")
    ([b'!', b' the'], [0, 262])
    """
    tokens: list[bytes] = []
    ranks: list[int] = []
    scratch = bytearray(len(data))
    decoded: cython.p_char = scratch
    digits: cython.p_uchar = _DIGITS
    first: cython.p_uchar = data
    end: cython.p_uchar = first + len(data)
    at: cython.p_uchar = _skip(first, True)
    while at < end:
        line: cython.p_uchar = at
        bits: cython.uint = 0
        size: cython.Py_ssize_t = 0
        while digits[at[0]] < 64:
            # A digit brings 6 bits. The second, third and fourth of each four complete a byte, with
            # 4, 2 and 0 bits left over below it.
            bits = bits << 6 | digits[at[0]]
            if (at - line) % 4:
                decoded[size] = bits >> 6 - 2 * ((at - line) % 4)
                size += 1
            at += 1
        missing: cython.int = (line - at) & 3  # the digits that the last four lack
        padding: cython.int = (at[0] == ord("=")) + (at[0] == ord("=") == at[1])
        number: cython.p_uchar = _skip(at + padding, False)
        is_apart: cython.bint = number > at + padding
        rank: cython.int = 0
        at = number
        while ord("0") <= at[0] <= ord("9") and at < number + 9:
            rank = 10 * rank + at[0] - ord("0")
            at += 1
        after: cython.p_uchar = _skip(at, False)
        if not (is_apart and at > number and (after == end or after[0] in b"\r\n")):
            _refuse(data, line - first, "is not a token in base64 and its rank")
        if padding < missing:
            _refuse(data, line - first, "has a token that is not in base64")
        if len(tokens) == _MAX_LINES:
            require_vocab_size(len(tokens) + 1)
        tokens.append(decoded[:size])
        ranks.append(rank)
        at = _skip(after, True)
    return tokens, ranks


def spelled(tokens: list[bytes]) -> list[str]:
    """Each token in GPT-2's alphabet, which has a visible character for every byte.

    >>> spelled([b" the"])
    ['Ġthe']
    """
    scratch = bytearray(2 * max(map(len, tokens), default=0))
    letters = cython.cast(cython.p_ushort, cython.cast(cython.p_char, scratch))
    alphabet = cython.cast(cython.p_ushort, cython.cast(cython.p_char, _LETTERS))
    texts: list[str] = []
    token: bytes
    index: cython.Py_ssize_t
    for token in tokens:
        for index in range(len(token)):
            letters[index] = alphabet[cython.cast(cython.p_uchar, token)[index]]
        texts.append(PyUnicode_FromKindAndData(PyUnicode_2BYTE_KIND, letters, len(token)))
    return texts


@cython.cfunc
@cython.exceptval(check=False)
def _skip(at: cython.p_uchar, lines: cython.bint) -> cython.p_uchar:
    """Pass spaces and tabs and, with `lines`, line ends too."""
    while at[0] in b" \t" or (lines and at[0] in b"\r\n"):
        at += 1
    return at


def _refuse(data: bytes, start: int, problem: str) -> NoReturn:
    number, line = data.count(b"\n", 0, start) + 1, data[start : start + 60].splitlines()[0]
    raise FormatError(f"line {number}, {line!r}, {problem}; the file is damaged or cut short")
