"""Recognises how plain text shows its layout: headings, the items of lists, and emphasis."""

import cython
from cython.cimports.tokenry.native.types import isize, u32
from cython.cimports.tokenry.text.boundaries.characters import (
    Kind,
    Textp,
    code_at,
    kind_at,
    skip_spaces,
)
from cython.cimports.tokenry.text.boundaries.gaps import Gapp
from cython.cimports.tokenry.text.boundaries.layout import is_emphasis, is_row

DIVIDER = cython.declare(cython.const[isize], 12)  # the least characters in a row that divides text


def ends_heading(text: Textp, gap: Gapp) -> cython.bint:
    """Whether this line break follows a line that starts with `#`, or a heading's underline."""
    place: isize = gap.start
    while code_at(text, place) == ord("#") and place - gap.start < 6:
        place += 1
    if place > gap.start and kind_at(text, place) == Kind.SPACE:
        return code_at(text, gap.next) != ord("#")  # two such lines are a comment in code
    place = gap.end - 1
    while place > gap.start and code_at(text, place - 1) == code_at(text, place):
        place -= 1
    is_line: cython.bint = place > gap.start and kind_at(text, place - 1) == Kind.NEWLINE
    return is_line and is_underline(text, place)


def is_wrapped(text: Textp, gap: Gapp) -> cython.bint:
    """Whether this line break lies between two ordinary words, as most do, and after no heading."""
    return (
        kind_at(text, gap.end - 1) == Kind.LOWER
        and kind_at(text, gap.next) in (Kind.UPPER, Kind.LOWER)
        and kind_at(text, gap.next + 1) == Kind.LOWER
        and code_at(text, gap.start) != ord("#")
    )


def is_underline(text: Textp, start: isize) -> cython.bint:
    """Whether a row such as `====` starts here and fills the line."""
    code: u32 = code_at(text, start)
    if code not in (ord("="), ord("-"), ord("~"), ord("^"), ord("*")):
        return False
    end: isize = start
    while code_at(text, end) == code:
        end += 1
    while kind_at(text, end) == Kind.SPACE:
        end += 1
    return is_row(text, start) and kind_at(text, end) in (Kind.NEWLINE, Kind.EDGE)


def is_divider(text: Textp, gap: Gapp) -> cython.bint:
    """Whether a long row such as `----------` is on either side of the gap."""
    return is_long_row(text, gap.next, 1) or is_long_row(text, gap.end - 1, -1)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_long_row(text: Textp, place: isize, step: isize) -> cython.bint:
    """Whether DIVIDER copies of `=`, `-` or `*` start here, going backwards if `step` is -1."""
    code: u32 = code_at(text, place)
    length: isize = code in (ord("="), ord("-"), ord("*"))
    while 0 < length < DIVIDER and code_at(text, place + length * step) == code:
        length += 1
    return length == DIVIDER


def skip_emphasis(text: Textp, gap: Gapp) -> cython.void:
    """Widen the gap by the marks beside it, as in `_Go!_ **Now**`."""
    end: isize = gap.end
    while gap.end - end < 3 and is_emphasis(text, end - 1):
        end -= 1
    if kind_at(text, end - 1) > Kind.SYMBOL:
        gap.end = end
    start: isize = gap.next
    while start - gap.next < 3 and is_emphasis(text, start):
        start += 1
    if kind_at(text, start) in (Kind.UPPER, Kind.QUOTE):
        gap.next = start


def is_item(text: Textp, start: isize, end: isize, listing: cython.bint) -> cython.bint:
    """Whether an item follows this line break. `listing` says that the paragraph has had one.

    Wrapping can put a dash or a number first on a line, so a marker alone is not enough.
    """
    if not marker_end(text, end):
        return False
    if listing or code_at(text, start - 1) == ord(":"):
        return True
    while kind_at(text, end) not in (Kind.NEWLINE, Kind.EDGE):
        end += 1
    return marker_end(text, skip_spaces(text, end)) > 0


def marker_end(text: Textp, start: isize) -> isize:
    """The end of a list's marker, such as `•`, `2.` or `b)`, that starts here; 0 if none does."""
    end: isize = start
    while kind_at(text, end) == Kind.DIGIT and end - start < 3:
        end += 1
    numbered: cython.bint = end > start
    end += not numbered and kind_at(text, end) in (Kind.LOWER, Kind.UPPER)
    code: u32 = code_at(text, end)
    if end == start:
        marked: cython.bint = code in (ord("-"), ord("*"), ord("•"), ord("◦"), ord("▪"), ord("●"))
    else:
        marked = code == ord(")") or (numbered and code == ord("."))
    return end + 1 if marked and kind_at(text, end + 1) == Kind.SPACE else 0
