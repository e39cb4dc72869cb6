"""Reads whatever stands for one character: escapes, properties and classes in brackets."""

import re

from tokenry.patterns.cases import fold
from tokenry.patterns.cursor import Cursor
from tokenry.unicode.sets import (
    CODE_POINTS,
    Ranges,
    complement,
    difference,
    intersection,
    ranges_of,
    union,
)
from tokenry.unicode.tables import has_property, property_ranges, ranges

_CONTROLS = dict(zip("abefnrtv", "\a\b\x1b\f\n\r\t\v", strict=True))
_POSIX = "alnum|alpha|ascii|blank|cntrl|digit|graph|lower|print|punct|space|upper|word|xdigit"
_ASCII: Ranges = ((0, 0x7F),)
_HEX = "[0-9A-Fa-f]"


def word_characters(cursor: Cursor, in_brackets: bool = False) -> Ranges:
    """`\\w`. Oniguruma leaves out the joiners, and outside brackets adds six Latin-1 numbers."""
    word = ranges("word")
    cursor.spend(len(word))
    if not cursor.oniguruma_dialect:
        return word
    word = difference(word, ranges_of("\u200c\u200d"))
    return word if in_brackets else union(word, ranges_of("²³¹¼½¾"))


def _finish(cursor: Cursor, members: Ranges, negated: bool) -> Ranges:
    """The regex crate folds each part of a class; Oniguruma folds only the outermost brackets."""
    cursor.spend(len(members))
    members = members if cursor.oniguruma else fold(cursor, members)
    return complement(members) if negated else members


def escaped_set(cursor: Cursor, in_brackets: bool = False) -> Ranges | None:
    """Read an escape such as `\\s` or `\\p{L}`, if one is next."""
    if found := cursor.take_match(r"\\([dDhHsSwW])"):
        if found[1] in "wW":
            members = word_characters(cursor, in_brackets)
        else:
            members = property_ranges({"d": "nd", "h": "ahex", "s": "space"}[found[1].lower()])
        cursor.spend(len(members))
        return complement(members) if found[1].isupper() else members
    found = cursor.take_match(r"\\([pP])\{(\^?)([^}]*)\}")
    if not found and not cursor.oniguruma:
        found = cursor.take_match(r"\\([pP])()([A-Za-z])")
    if not found:
        return None
    if found[3].lower() in ("graph", "print") and not cursor.oniguruma:
        cursor.fail(f"the property {found[3]!r} is supported only for Oniguruma")
    members = _property(cursor, found[3], in_brackets)
    return _finish(cursor, members, negated=(found[1] == "P") != bool(found[2]))


def _property(cursor: Cursor, spelling: str, in_brackets: bool) -> Ranges:
    name = re.sub("[ _-]", "", spelling).lower() if spelling.isascii() else ""
    if not cursor.oniguruma:
        name = re.sub("^(is|(gc|generalcategory|sc|script)[=:])", "", name)
    if name == "word":
        return word_characters(cursor, in_brackets) if cursor.oniguruma else ranges("word")
    if not has_property(name):
        cursor.fail(f"the property {spelling[:40]!r} is unknown or not supported")
    return property_ranges(name, cursor.edition)


def _posix(cursor: Cursor, name: str) -> Ranges:
    members = _property(cursor, name, in_brackets=True)
    if name == "punct":
        members = union(members, property_ranges("s"))
    return members if cursor.oniguruma else intersection(members, _ASCII)


def character(cursor: Cursor) -> str:
    """Read a character, plain or escaped."""
    if not cursor.take("\\"):
        return cursor.take_character("a closing ']'")
    if cursor.sees(*"01xuU") and (numbered := _numbered(cursor)):
        return numbered
    escaped = cursor.take_character("the character after a backslash")
    if escaped.isascii() and escaped.isalnum() and escaped not in _CONTROLS:
        cursor.fail(f"the escape \\{escaped} is malformed or not supported")
    return _CONTROLS.get(escaped, escaped)


def _numbered(cursor: Cursor) -> str | None:
    """Read an escape that gives a character by its number, after the backslash."""
    if cursor.oniguruma and (found := cursor.take_match(rf"x[C-Fc-f]{_HEX}(\\x[89ABab]{_HEX})+")):
        try:  # Oniguruma's two-digit escapes are bytes of UTF-8.
            return chr(ord(bytes.fromhex(found[0][1:].replace("\\x", "")).decode()))
        except (TypeError, ValueError):
            cursor.fail("the escaped bytes are not one character of UTF-8")
    if cursor.oniguruma and (found := cursor.take_match("0[0-7]{0,2}|1[0-7]{2}")):
        return chr(int(found[0], 8))
    digits = rf"x\{{({_HEX}{{1,8}})\}}|u({_HEX}{{4}})|"
    if cursor.oniguruma:
        digits += rf"x([0-7]{_HEX}|{_HEX}(?!{_HEX}))"
    else:
        digits += rf"x({_HEX}{{2}})|U({_HEX}{{8}})|[uU]\{{({_HEX}{{1,8}})\}}"
    if found := cursor.take_match(digits):
        point = int("".join(found.groups("")), 16)
        if point >= CODE_POINTS:
            cursor.fail(f"U+{point:X} is past the last code point")
        return chr(point)
    return None


def brackets(cursor: Cursor) -> tuple[Ranges, bool]:
    """Read a class after its `[`. Gives the members listed, and whether `^` negates them."""
    operators = ("&&",) if cursor.oniguruma else ("&&", "--", "~~")
    with cursor.nested():
        negated = cursor.take("^")
        members = _operand(cursor, operators, first=True)
        while operator := next(filter(cursor.take, operators), None):
            other = _operand(cursor, operators, first=False)
            cursor.spend(len(members))
            if operator == "&&":
                members = intersection(members, other)
            elif operator == "--":
                members = difference(members, other)
            else:
                members = union(difference(members, other), difference(other, members))
        cursor.take("]")
    return members, negated


def _operand(cursor: Cursor, operators: tuple[str, ...], first: bool) -> Ranges:
    parts = []
    if first and cursor.sees("]", "-"):  # At the start, neither closes nor operates.
        parts.append(_range(cursor, operators))
    while not cursor.sees("]", *operators):
        if cursor.sees("[:") and (found := cursor.take_match(rf"\[:(\^?)({_POSIX}):\]")):
            parts.append(_finish(cursor, _posix(cursor, found[2]), bool(found[1])))
        elif cursor.take("["):
            parts.append(_finish(cursor, *brackets(cursor)))
        elif (members := escaped_set(cursor, in_brackets=True)) is not None:
            parts.append(members)
            if _takes_range_dash(cursor, operators):
                cursor.fail("a range starts with a class")
        else:
            parts.append(_range(cursor, operators))
    return _finish(cursor, union(*parts), negated=False)


def _takes_range_dash(cursor: Cursor, operators: tuple[str, ...]) -> bool:
    return not cursor.sees("-]", "-&&", *operators) and cursor.take("-")


def _range(cursor: Cursor, operators: tuple[str, ...]) -> Ranges:
    low = high = character(cursor)
    if _takes_range_dash(cursor, operators):
        high = character(cursor)
    if high < low:
        cursor.fail(f"the range from {low!r} to {high!r} runs backwards")
    return ((ord(low), ord(high)),)
