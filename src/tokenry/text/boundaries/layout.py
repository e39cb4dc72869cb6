"""The line breaks that end a sentence: blank lines, and those before the items of a list."""

import cython
from cython.cimports.tokenry.engine.native import isize, u32
from cython.cimports.tokenry.text.boundaries.characters import Kind, Textp, code_at, kind_at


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
    while kind_at(text, end) in (Kind.NEWLINE, Kind.SPACE):
        end += 1
    return marker_end(text, end) > 0  # type: ignore[no-any-return]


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
