"""Writing the spans of words or sentences as JSON Lines.

The plain version encodes a dict for each span, which takes far longer than finding the span. So the
lines are put together as bytes, and only strings that need escapes go to a JSON library.
"""

from collections.abc import Callable, Sequence
from typing import Any

import cython
from cython.cimports.cpython.unicode import PyUnicode_AsUTF8AndSize
from cython.cimports.tokenry.cli.spans import LONGEST_CHECKED, MAX_DIGITS
from cython.cimports.tokenry.native.buffer import Buffer
from cython.cimports.tokenry.native.types import isize, u8, u8p

from tokenry.cli.inputs import file_name
from tokenry.cli.output import to_json
from tokenry.corpus.items import TextGroup


def json_lines(
    group: TextGroup,
    find: Callable[[str], Sequence[Any]],
    more: Callable[[Any], bytes] | None = None,
) -> bytes:
    """Return a line for each span in the texts, with its `file`, `line`, `text`, `start` and `end`.

    `find` gives a text's spans as tuples of (start, end), or of (text, start, end, detail). `more`
    makes further members of the object, such as `,"kind":"word"`. It is given the detail if there
    is one, and otherwise the text.
    """
    out: Buffer = Buffer(1)
    # A file's name may hold bytes that are not UTF-8, which are spelled out.
    file = file_name(group.file) and group.file.encode(errors="backslashreplace").decode()
    head: bytes = b'{"file":%s,"line":' % to_json(file)
    offset: isize = group.offset
    for text, line in zip(group.texts, group.lines, strict=True):
        for span in find(text):
            row: tuple[Any, ...] = cython.cast(tuple, span)  # which may be a named one
            if len(row) == 2:
                start, end = row[0], row[1]
                found = detail = text[start:end]
            else:
                found, start, end, detail = row[0], row[1], row[2], row[3]
            _add(out, head)
            _add_number(out, line)
            _add(out, b',"text":')
            _add_string(out, found)
            _add(out, b',"start":')
            _add_number(out, offset + cython.cast(isize, start))
            _add(out, b',"end":')
            _add_number(out, offset + cython.cast(isize, end))
            if more is not None:
                _add(out, more(detail))
            _add(out, b"}\n")
    return bytes(out)


@cython.cfunc
@cython.inline
def _add(out: Buffer, data: bytes) -> cython.int:
    out.append(cython.cast(cython.p_char, data), len(data))
    return 0


@cython.cfunc
def _add_number(out: Buffer, number: cython.size_t) -> cython.int:
    """Append a number in decimal. Its digits are made from the last to the first."""
    digits = cython.declare(u8[MAX_DIGITS])
    at: isize = MAX_DIGITS
    while number or at == MAX_DIGITS:
        at -= 1
        digits[at] = ord("0") + number % 10
        number //= 10
    out.append(digits + at, MAX_DIGITS - at)
    return 0


@cython.cfunc
def _add_string(out: Buffer, text: str) -> cython.int:
    """Append a JSON string. Most words need no escape, and are copied between quotes."""
    size: isize = len(text)
    character: cython.Py_UCS4
    if size > LONGEST_CHECKED:
        return _add(out, to_json(text))
    for character in text:
        if character < " " or character in '"\\' or 0xD800 <= ord(character) < 0xE000:
            return _add(out, to_json(text))
    data: u8p = cython.cast(u8p, PyUnicode_AsUTF8AndSize(text, cython.address(size)))
    _add(out, b'"')
    out.append(data, size)
    return _add(out, b'"')
