"""Cuts inside the pieces of Chinese, Japanese and Korean, which are clauses that seldom repeat.

No merge can join two letters that are neighbours in no token. So byte-level BPE may be cut there
into fragments, which do repeat, if each step before it treats the two halves as it does the whole.
"""

from collections import Counter
from collections.abc import Collection, Iterable

import cython
from cython.cimports.libc.string import memset
from cython.cimports.tokenry.engine.fragments import (
    ALIKE,
    END,
    FIRST,
    LEFT_CLASSES,
    RIGHT_CLASSES,
    left_class,
    right_class,
)
from cython.cimports.tokenry.engine.models.texts import Text, Texts, text_of
from cython.cimports.tokenry.engine.native import isize, u8, u8p, u32
from cython.cimports.tokenry.engine.utf8 import is_continuation, read_utf8

from tokenry.engine.sides import COVERED


class Fragments:
    """A cut lies between two `members` whose classes are `apart`.

    A run of members has none if it follows one of the `spoilers`, which change how a pattern goes
    on. Both are tables by character; None stands for no spoilers at all.
    """

    def __init__(self, apart: bytearray, members: bytearray, spoilers: bytearray | None) -> None:
        self.apart = apart  # a row for each left class
        self.members, self.spoilers = members, spoilers

    def without(self, characters: Iterable[int]) -> "Fragments":
        """For a step that may change these characters, or make something else of them."""
        members, spoilers = self.members.copy(), self.spoilers and self.spoilers.copy()
        for c in characters:
            if c < COVERED:
                members[c] = False
                if spoilers:
                    spoilers[c] = True
        return Fragments(self.apart, members, spoilers)

    def has(self, character: str) -> bool:
        return ord(character) < COVERED and self.members[ord(character)] > 0

    def commonest(self, classes: bytes) -> int:
        """The class that most letters have."""
        return Counter(classes[FIRST:END:256]).most_common()[0][0]

    def within(self, classes: bytes, kept: u8, spoiling: Collection[int] = ()) -> "Fragments":
        """Keep the members of one class, and add the characters of others to the spoilers."""
        members = self.members.copy()
        spoilers = bytearray(self.spoilers or COVERED) if spoiling else self.spoilers
        is_member: u8p = members
        class_of: u8p = classes
        c: isize
        for c in range(FIRST, END):
            is_member[c] &= class_of[c] == kept
        if spoiling:
            spoils: bytes = classes[:COVERED].translate(bytes(n in spoiling for n in range(256)))
            is_spoiler: u8p = spoilers
            for c in range(len(spoils)):
                is_spoiler[c] |= spoils[c]
        return Fragments(self.apart, members, spoilers)


def between_tokens(texts: Texts) -> Fragments:
    """The places that none of these tokens can span."""
    table = bytearray([True]) * (LEFT_CLASSES * RIGHT_CLASSES)
    apart: u8p = table
    id: isize
    at: isize
    for id in range(texts.count):
        text: Text = text_of(texts, id)
        for at in range(1, text.size):
            if _opens_letter(text.data[at]) and is_continuation(text.data[at - 1]):
                _join(apart, text.data, text.size, at)
    members = bytearray(COVERED)
    members[FIRST:END] = bytes([True]) * (END - FIRST)
    members[0x3000] = False  # a space, which an added token may strip
    return Fragments(table, members, None)


def with_outer_letters(texts: Texts) -> list[int]:
    """The tokens that start or end with one of the letters."""
    ids = []
    id: isize
    for id in range(texts.count):
        text: Text = text_of(texts, id)
        if text.size > 2 and _opens_letter(text.data[0]) | _opens_letter(text.data[text.size - 3]):
            ids.append(id)
    return ids


def outer_letters(texts: Texts, ids: Iterable[int]) -> list[int]:
    """The first and last character of each of those tokens."""
    words = [text_of(texts, id).data[: text_of(texts, id).size] for id in ids]
    return [ord(word.decode(errors="replace")[end]) for word in words for end in (0, -1)]


@cython.cfunc
@cython.exceptval(check=False)
def _opens_letter(byte: u8) -> cython.bint:
    return 0xE3 <= byte <= 0xED


@cython.cfunc
def _join(apart: u8p, token: u8p, size: isize, at: isize) -> cython.void:
    """Forbid a cut between whatever letters the token may have on the two sides of `at`."""
    c: u32 = 0
    right: isize = (token[at] - 0xE3) * ALIKE
    rights: isize = ALIKE
    if read_utf8(token + at, size - at, cython.address(c)) == 3:
        right, rights = right_class(c), 1
    left: isize = token[at - 1] & 0x3F
    step: isize = 64
    if at >= 3:
        if read_utf8(token + at - 3, 3, cython.address(c)) < 3 or not FIRST <= c < END:
            return
        left, step = left_class(c), LEFT_CLASSES
    while left < LEFT_CLASSES:
        memset(apart + left * RIGHT_CLASSES + right, False, rights)
        left += step
