"""Sorts characters into the kinds that rules and features use, and lets C code read a `str`."""

import cython
from cython.cimports.cpython.unicode import PyUnicode_DATA, PyUnicode_KIND
from cython.cimports.tokenry.native.buffer import Buffer
from cython.cimports.tokenry.native.types import u8p
from cython.cimports.tokenry.text.boundaries.characters import Kind, Text

from tokenry.text.kept import kept


def _table() -> Buffer:
    """Each code point's kind. A later line overrules an earlier one."""
    from tokenry.unicode import intersection, ranges_of, union
    from tokenry.unicode.sets import CODE_POINTS, Ranges
    from tokenry.unicode.tables import property_ranges

    def named(names: str) -> Ranges:
        """The characters that have any of these Unicode properties."""
        return union(*map(property_ranges, names.split()))

    letters, marks = named("l nl"), named("m")
    thai, others = named("thai"), named("lao khmer myanmar")
    table = bytearray([Kind.SYMBOL]) * CODE_POINTS
    for kind, ranges in [
        (Kind.CASELESS, letters),
        (Kind.UPPER, named("lu lt")),
        (Kind.LOWER, named("ll")),
        (Kind.DIGIT, named("nd")),
        (Kind.MARK, union(marks, named("cf"), ranges_of("ﾞﾟ"))),
        (Kind.HAN, intersection(named("han"), letters)),
        (Kind.HIRAGANA, intersection(named("hiragana"), letters)),
        (Kind.KATAKANA, union(intersection(named("katakana"), letters), ranges_of("ーｰ"))),
        (Kind.THAI, intersection(thai, letters)),
        (Kind.OTHER_UNSPACED, intersection(others, letters)),
        (Kind.UNSPACED_MARK, intersection(union(thai, others), marks)),
        (Kind.OPENER, union(named("ps"), ranges_of("¿¡"))),
        (Kind.CLOSER, named("pe")),
        (Kind.QUOTE, union(named("pi pf"), ranges_of("\"'„‚＂"))),
        (Kind.PAUSE, ranges_of(",;:，、；：،؛")),
        (Kind.STOP, ranges_of(".!?…♪☆‼⁇⁈⁉．\u037e")),
        (Kind.FULL_STOP, ranges_of("。｡！？।॥۔؟։።፧။។៕᠃᙮།꓿꘎᱾᱿꯫")),
        (Kind.SPACE, union(named("whitespace"), ranges_of("\u200b\ufeff"))),
        (Kind.NEWLINE, ranges_of("\n\r\f\x85\u2028\u2029")),
    ]:
        for low, high in ranges:
            table[low : high + 1] = bytes([kind]) * (high + 1 - low)
    return Buffer.holding(bytes(table))


KINDS = cython.declare(Buffer, kept("kinds of characters", _table))


def view(text: str) -> Text:
    """A text's memory, which is valid for as long as the `str` lives."""
    kinds: u8p = cython.cast(u8p, KINDS.data)
    return Text(PyUnicode_DATA(text), PyUnicode_KIND(text), len(text), kinds, False, False)
