"""Finding where documents end. These loops run once for each document, so they are compiled."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import cython
from cython.cimports.libc.string import memchr, memcmp
from cython.cimports.tokenry.native.buffer import Buffer, push
from cython.cimports.tokenry.native.types import i64p, isize, u8, u8p
from cython.cimports.tokenry.native.views import TextViews, add_view

from tokenry.errors import ArgumentTypeError


class Divided(NamedTuple):
    """The records at the start of some data, as views of it."""

    records: Any  # TextViews
    lines: Sequence[int]  # on which each starts
    used: int  # the bytes of the data that are used up
    newlines: int  # among those bytes


def sections(data: bytes, line: isize, separator: bytes | None, final: cython.bint) -> Divided:
    """Find the documents between `separator` lines or, if that is None, each line.

    Blank lines at either end of a document are left out. `data` starts on `line`. Unless it is
    `final`, its last document may go on, so the bytes used stop at the line end before that one.

    >>> texts, lines, used, _ = sections(b"a\\nb\\n--\\n\\nc\\n--\\nd", 1, b"--", False)
    >>> list(texts), list(lines), used
    (['a\\nb', 'c'], [1, 5], 12)
    """
    text: u8p = data
    size: isize = len(data)
    wanted: u8p = b"" if separator is None else separator
    wanted_size: isize = -1 if separator is None else len(separator)
    found: TextViews = TextViews()
    found.owners.append(data)
    lines: Buffer = Buffer(8)
    start: isize = -1  # of the section's first line that is not blank
    stop: isize = 0  # the end of its last line that is not blank
    end: isize
    at: isize = 0
    used: isize = 0
    newlines: isize = 0
    passed: isize = 0
    with cython.nogil:
        while (end := _find(text, at, size, ord("\n"))) < size or final:
            closes: cython.bint = wanted_size < 0 or end == size
            if wanted_size >= 0 and _is_separator(text + at, end - at, wanted, wanted_size):
                closes = True
            elif _skip_spaces(text, at, end) < end:
                if start < 0:
                    start = at
                    cython.cast(i64p, push(lines))[0] = line + newlines
                stop = end - (text[end - 1] == ord("\r"))
            if closes:
                if start >= 0:
                    add_view(found, text + start, stop - start)
                start, used, passed = -1, end, newlines
            if end == size:
                break
            at, newlines = end + 1, newlines + 1
    return Divided(found, memoryview(lines).cast("q")[: len(found)], used, passed)


def elements(data: bytes, line: isize, in_array: cython.bint) -> Divided:
    """Find the JSON values inside an array, or else the values that follow one another.

    This follows only quotes and brackets, so the values have yet to be parsed. `data` starts on
    `line`. If it is `in_array`, a value ends at a comma or at the array's closing bracket, and the
    bytes used include that comma but not that bracket. Otherwise a value ends with its own closing
    bracket.

    >>> list(elements(b'{"a": "],"}, "b", {"c', 1, True).records)
    ['{"a": "],"}', '"b"']
    """
    text: u8p = data
    size: isize = len(data)
    found: TextViews = TextViews()
    found.owners.append(data)
    lines: Buffer = Buffer(8)
    start: isize = -1
    depth: isize = 0
    at: isize = 0
    used: isize = 0
    newlines: isize = 0
    passed: isize = 0
    with cython.nogil:
        while at < size:
            byte: u8 = text[at]
            if byte in b" \t\r\n":
                newlines += byte == ord("\n")
            elif start < 0:
                start = at
                cython.cast(i64p, push(lines))[0] = line + newlines
                continue
            elif byte == ord('"'):
                at = _closing_quote(text, at, size)
            elif byte in b"[{":
                depth += 1
            elif depth:
                depth -= byte in b"]}"
                if not (depth or in_array):
                    add_view(found, text + start, at + 1 - start)
                    start, used, passed = -1, at + 1, newlines
            elif in_array and byte in b",]":
                add_view(found, text + start, at - start)
                start, used, passed = -1, at + (byte == ord(",")), newlines
                if used == at:
                    break
            at += 1
    return Divided(found, memoryview(lines).cast("q")[: len(found)], used, passed)


def opens_a_quote(lines: list[bytes]) -> bool:
    """Tell whether any cell in these lines of TSV starts with a quote."""
    line: bytes
    for line in lines:
        text: u8p = line
        at: isize = -1
        while (at := _find(text, at + 1, len(line), ord('"'))) < len(line):
            if at == 0 or text[at - 1] == ord("\t"):
                return True
    return False


def runs(texts: Iterable[Any], size: isize) -> Iterator[list[str]]:
    """Give the texts in lists that each end once they hold `size` characters.

    Each text counts as one character more, so that a list of empty texts ends too.
    """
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
    """Return the error for an item that is not of the same type as the rest of its source."""
    return ArgumentTypeError(
        f"source[{index}] is {type(item).__name__}; a source holds only strings, "
        "which are documents, or only Paths"
    )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _find(text: u8p, at: isize, end: isize, byte: u8) -> isize:
    """Return the first place of a byte from `at`, or `end` if there is none."""
    found: u8p = cython.cast(u8p, memchr(text + at, byte, end - at))
    return found - text if found else end


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _skip_spaces(text: u8p, at: isize, end: isize) -> isize:
    while at < end and text[at] in b" \t\r\v\f":
        at += 1
    return at


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_separator(line: u8p, size: isize, separator: u8p, separator_size: isize) -> cython.bint:
    while size > separator_size and line[size - 1] in b" \t\r":
        size -= 1
    return size == separator_size and not memcmp(line, separator, size)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _closing_quote(text: u8p, at: isize, end: isize) -> isize:
    """Return the place of the quote that closes the string which opens at `at`, or else `end`.

    That is the first quote after an even number of backslashes. The search backwards stops at the
    opening quote at the latest.
    """
    while (at := _find(text, at + 1, end, ord('"'))) < end:
        before: isize = at - 1
        while text[before] == ord("\\"):
            before -= 1
        backslashes: isize = at - before - 1
        if backslashes % 2 == 0:
            break
    return at
