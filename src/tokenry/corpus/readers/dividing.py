"""Finding where documents end, in the loops that run once for each of millions."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import cython
from cython.cimports.cpython.unicode import PyUnicode_DecodeUTF8
from cython.cimports.libc.string import memchr, memcmp
from cython.cimports.tokenry.native.buffer import Buffer, push
from cython.cimports.tokenry.native.types import isize, u8, u8p

from tokenry.errors import ArgumentTypeError

# Documents, the line on which each starts, and how many bytes and line ends were passed.
Divided = tuple[list[Any], Sequence[int], int, int]


def sections(
    data: bytes, line: isize, separator: bytes | None, final: cython.bint, decodes: cython.bint
) -> Divided:
    """What lies between separator lines, or else each line, without the blank lines around it.

    `data` starts on `line`. Unless it is `final`, the last section may go on, so it is left, from
    the line end before it. Documents are `str` if it `decodes` them, and else `bytes`.
    """
    text: u8p = data
    size: isize = len(data)
    found: list[Any] = []
    lines: Buffer = Buffer(8)
    start: isize = -1  # of the section's first line that is not blank
    stop: isize = 0  # of its last
    end: isize
    at: isize = 0
    used: isize = 0
    newlines: isize = 0
    passed: isize = 0
    while (end := _find(text, at, size, ord("\n"))) < size or final:
        closes: cython.bint = separator is None or end == size
        if separator is not None and _is_separator(text + at, end - at, separator):
            closes = True
        elif _skip_spaces(text, at, end) < end:
            if start < 0:
                start = at
                cython.cast(cython.p_longlong, push(lines))[0] = line + newlines
            stop = end - (text[end - 1] == ord("\r"))
        if closes:
            if start >= 0 and decodes:
                first = cython.cast(cython.p_char, text + start)
                found.append(PyUnicode_DecodeUTF8(first, stop - start, cython.NULL))
            elif start >= 0:
                found.append(data[start:stop])
            start, used, passed = -1, end, newlines
        if end == size:
            break
        at, newlines = end + 1, newlines + 1
    return found, memoryview(lines).cast("q")[: len(found)], used, passed


def elements(data: bytes, line: isize, in_array: cython.bint) -> Divided:
    """The JSON values in the inside of an array, or else those that follow one another.

    It follows only quotes and brackets, so the values have yet to be parsed. In an array, each
    ends at a comma or at the closing bracket, and the bytes passed include the last comma but not
    that bracket. Otherwise each ends with its own closing bracket.
    """
    text: u8p = data
    size: isize = len(data)
    found: list[Any] = []
    lines: Buffer = Buffer(8)
    start: isize = -1
    depth: isize = 0
    at: isize = 0
    used: isize = 0
    newlines: isize = 0
    passed: isize = 0
    while at < size:
        byte: u8 = text[at]
        if byte in b" \t\r\n":
            newlines += byte == ord("\n")
        elif start < 0:
            start = at
            cython.cast(cython.p_longlong, push(lines))[0] = line + newlines
            continue
        elif byte == ord('"'):
            at = _closing_quote(text, at, size)
        elif byte in b"[{":
            depth += 1
        elif depth:
            depth -= byte in b"]}"
            if not (depth or in_array):
                found.append(data[start : at + 1])
                start, used, passed = -1, at + 1, newlines
        elif in_array and byte in b",]":
            found.append(data[start:at])
            start, used, passed = -1, at + (byte == ord(",")), newlines
            if used == at:
                break
        at += 1
    return found, memoryview(lines).cast("q")[: len(found)], used, passed


def runs(texts: Iterable[Any], size: isize) -> Iterator[list[str]]:
    """Consecutive texts, in lists that end once they hold `size` characters, and one for each."""
    run: list[str] = []
    total: isize = 0
    index: isize
    for index, text in enumerate(texts):
        if not isinstance(text, str):
            raise mixed_source(index, text)
        run.append(text)
        total += len(text) + 1
        if total >= size:
            yield run
            run, total = [], 0
    if run:
        yield run


def mixed_source(index: int, item: object) -> ArgumentTypeError:
    return ArgumentTypeError(
        f"source[{index}] is {type(item).__name__}; a source holds only strings, "
        "which are documents, or only Paths"
    )


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _find(text: u8p, at: isize, end: isize, byte: u8) -> isize:
    found: u8p = cython.cast(u8p, memchr(text + at, byte, end - at))
    return found - text if found else end


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _skip_spaces(text: u8p, at: isize, end: isize) -> isize:
    while at < end and text[at] in b" \t\r\v\f":
        at += 1
    return at


@cython.cfunc
@cython.exceptval(check=False)
def _is_separator(line: u8p, size: isize, separator: bytes) -> cython.bint:
    while size > len(separator) and line[size - 1] in b" \t\r":
        size -= 1
    return size == len(separator) and not memcmp(line, cython.cast(cython.p_char, separator), size)


@cython.cfunc
@cython.exceptval(check=False)
def _closing_quote(text: u8p, at: isize, end: isize) -> isize:
    """The first quote after the one at `at` that follows an even number of backslashes."""
    while (at := _find(text, at + 1, end, ord('"'))) < end:
        before: isize = at - 1
        while text[before] == ord("\\"):
            before -= 1
        if (at - before) & 1:
            break
    return at
