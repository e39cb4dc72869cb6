"""Finds the gaps where a sentence could end, and counts the brackets and quotes on the way.

`next_gap` passes small letters and the spaces between them in one tight loop. It tests a set of
kinds with one shift, as `kinds >> kind & 1`.
"""

import cython
from cython.cimports.tokenry.native.types import isize, u8, u32
from cython.cimports.tokenry.text.boundaries.characters import (
    PLAIN,
    Kind,
    Textp,
    code_at,
    kind_at,
    skip,
)
from cython.cimports.tokenry.text.boundaries.gaps import Statep

# A bracket or quote that does not close within this many characters holds nothing together.
REACH = cython.declare(cython.const[isize], 80)
# The kinds that run on with no gap, as in a number, a name in code or base64. Each has its bit.
SOLID = cython.declare(u32, 1 << Kind.SYMBOL | 1 << Kind.DIGIT | 1 << Kind.UPPER | 1 << Kind.LOWER)


def next_gap(text: Textp, place: isize, state: Statep, kana_stops: cython.bint) -> isize:
    """Where the next gap starts that could end a sentence. Brackets and quotes are counted.

    That is white space, or the place after a stop that needs no space, with its closing quotes.
    With `kana_stops`, a `.` after hiragana is such a stop.
    """
    stopped: cython.bint = False  # such a stop has just been passed
    while place < text.length:
        kind: u8 = kind_at(text, place)
        if kind <= Kind.NEWLINE:
            break
        if kind >= Kind.DIGIT or kind in (Kind.OPENER, Kind.SYMBOL):
            if stopped:
                break
            state.brackets += kind == Kind.OPENER
            # Pass a capitalized word as a small one, and a run such as `X11` or `$5` as a whole.
            place += kind == Kind.UPPER and kind_at(text, place + 1) == Kind.LOWER
            if kind_at(text, place) < Kind.LOWER:
                place = skip(text, place + 1, SOLID) - 1
                if kind_at(text, place) >= Kind.DIGIT and precedes_small_word(text, place):
                    place += 2
            if kind_at(text, place) >= Kind.LOWER:
                place = skip_words(text, place)
                continue
        elif kind == Kind.QUOTE:
            if stopped and not closes_quote(text, place, state):
                break
            if is_double_quote(code_at(text, place)):
                state.quoted = not state.quoted
                state.quoting = opens_quote(text, place, state)
        elif kind == Kind.CLOSER:
            state.brackets = max(state.brackets - 1, 0)
        elif kind == Kind.PAUSE:
            stopped = False
            place += precedes_small_word(text, place) or is_spaced_comma(text, place)
        elif kind != Kind.MARK:
            stopped |= kind == Kind.FULL_STOP or is_unspaced_stop(text, place)
            stopped |= kana_stops and is_kana_stop(text, place)
        place += 1
    return place


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def precedes_small_word(text: Textp, place: isize) -> cython.bint:
    """Whether a space and a small letter follow. After a word or a comma, that is no end."""
    return kind_at(text, place + 1) == Kind.SPACE and kind_at(text, place + 2) == Kind.LOWER


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_spaced_comma(text: Textp, place: isize) -> cython.bint:
    """Whether this is a comma and a space. That is no end, unless a row such as `----` follows."""
    is_spaced: cython.bint = kind_at(text, place + 1) == Kind.SPACE
    return code_at(text, place) == ord(",") and is_spaced and kind_at(text, place + 2) > Kind.SYMBOL


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def skip_words(text: Textp, place: isize) -> isize:
    """Pass small letters and the spaces between words, which are most of a text.

    A word with no stop ends no sentence before a capital. But it may before a digit or a sign, so
    the space before one of those is not passed.
    """
    place = skip(text, place, PLAIN)
    if kind_at(text, place) != Kind.UPPER:
        while kind_at(text, place - 1) == Kind.SPACE:
            place -= 1
    return place


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_unspaced_stop(text: Textp, place: isize) -> cython.bint:
    """Whether this is a `!` or the like beside Chinese or Japanese, where it needs no space.

    A `.` does not count, and nor does `…`, which is only a pause in those languages.
    """
    if code_at(text, place) in (ord("…"), ord(".")):
        return False
    neighbour: u8 = max(kind_at(text, place - 1), kind_at(text, place + 1))
    return Kind.HAN <= neighbour <= Kind.KATAKANA


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_kana_stop(text: Textp, place: isize) -> cython.bint:
    """Whether this is a `.` typed for `。`, as in Japanese papers. `さくら.jp` has none."""
    if kind_at(text, place - 1) != Kind.HIRAGANA or code_at(text, place) != ord("."):
        return False
    return kind_at(text, place + 1) not in (Kind.LOWER, Kind.STOP)


def is_double_quote(code: u32) -> cython.bint:
    """Whether this is a double quotation mark, of any language."""
    return code in (ord('"'), ord("“"), ord("”"), ord("„"), ord("«"), ord("»"), ord("＂"))


def opens_quote(text: Textp, place: isize, state: Statep) -> cython.bint:
    """Whether this double quote opens: by the side on which it has a space, or else by its turn."""
    spaced_before: cython.bint = kind_at(text, place - 1) <= Kind.NEWLINE
    if spaced_before != (kind_at(text, place + 1) <= Kind.NEWLINE):
        return spaced_before and kind_at(text, place + 1) not in (Kind.PAUSE, Kind.STOP)
    if spaced_before and code_at(text, place) in (ord("«"), ord("»")):  # as French sets them
        return code_at(text, place) == ord("«")
    return not state.quoting and kind_at(text, place + 1) not in (Kind.PAUSE, Kind.STOP)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def closes_quote(text: Textp, place: isize, state: Statep) -> cython.bint:
    """Whether the quote right after a stop belongs to that stop's sentence."""
    code: u32 = code_at(text, place)
    if code in (ord("“"), ord("‘"), ord('"')) and kind_at(text, place + 1) > Kind.NEWLINE:
        return code == ord('"') and state.quoted
    return True


def only_quotes_follow(text: Textp, place: isize) -> cython.bint:
    """Whether nothing but quotes lies between here and the next space, so that they all close."""
    return kind_at(text, skip(text, place, 1 << Kind.QUOTE)) <= Kind.NEWLINE


def is_enclosed(text: Textp, start: isize, state: Statep) -> cython.bint:
    """Whether this is inside brackets, or quotes in unspaced text, that close within REACH."""
    quoted: cython.bint = state.quoted and kind_at(text, start) >= Kind.HAN
    if not state.brackets and not quoted:
        return False
    place: isize
    for place in range(start, start + REACH):
        kind: u8 = kind_at(text, place)
        if kind == Kind.CLOSER or (quoted and is_double_quote(code_at(text, place))):
            return True
        if kind in (Kind.OPENER, Kind.EDGE):
            break
    return False
