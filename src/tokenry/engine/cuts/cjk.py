"""Safe cuts inside the pieces of Chinese, Japanese and Korean, which are long and seldom repeat.

No merge can join two letters that follow each other in no token. If a byte-level vocabulary has
我们 and 喜欢 but no token that holds 们喜, then 我们喜欢 may be cut in the middle, and both
halves do repeat. Each step before the model must also treat the two halves as it treats the whole.
"""

from collections import Counter
from collections.abc import Collection, Iterable

import cython
from cython.cimports.libc.string import memset
from cython.cimports.tokenry.engine.cuts.cjk import (
    CLASSES_PER_BYTE,
    END_OF_LETTERS,
    FIRST_BYTE,
    FIRST_LETTER,
    LAST_BYTE,
    LEFT_CLASSES,
    RIGHT_CLASSES,
    left_class,
    right_class,
)
from cython.cimports.tokenry.native.strings import String, Strings, string_at
from cython.cimports.tokenry.native.types import isize, u8, u8p, u32
from cython.cimports.tokenry.native.utf8 import is_continuation, read_utf8

from tokenry.engine.cuts.labels import COVERED


class CjkCuts:
    """A cut lies between two `members` if `apart[left_class(a), right_class(b)]`.

    A run of members gets no cuts if it directly follows one of the `blockers`: a pattern may match
    it otherwise there than at the start of a snippet. Both are tables with a byte for each
    character. The default, with empty tables, has no cuts and is false.
    """

    def __init__(self, apart: bytes = b"", members: bytes = b"", blockers: bytes = b"") -> None:
        self.apart, self.members, self.blockers = apart, members, blockers

    def __bool__(self) -> bool:
        return bool(self.members)

    def has(self, character: str) -> bool:
        return ord(character) < len(self.members) and self.members[ord(character)] > 0

    def without(self, characters: Iterable[int]) -> "CjkCuts":
        """What is left before a step that may change these characters, even into blockers."""
        if not self:
            return self
        members, blockers = bytearray(self.members), bytearray(self.blockers)
        for c in characters:
            if c < COVERED:
                members[c] = False
                if blockers:
                    blockers[c] = True
        return CjkCuts(self.apart, bytes(members), bytes(blockers))

    def within(self, classes: bytes, kept: u8, blocking: Collection[int] = ()) -> "CjkCuts":
        """Keep the members of one class, and make the characters of some others blockers."""
        members = bytearray(self.members)
        blockers = bytearray(self.blockers or (COVERED if blocking else 0))
        is_member: u8p = members
        class_of: u8p = classes
        c: isize
        for c in range(FIRST_LETTER, min(END_OF_LETTERS, len(members))):
            is_member[c] &= class_of[c] == kept
        if blocking:
            blocks: bytes = classes[:COVERED].translate(bytes(n in blocking for n in range(256)))
            is_blocker: u8p = blockers
            for c in range(len(blocks)):
                is_blocker[c] |= blocks[c]
        return CjkCuts(self.apart, bytes(members), bytes(blockers))


def commonest_class(classes: bytes) -> int:
    """The class that most Chinese characters have in a table, by a sample of them."""
    return Counter(classes[0x4E00:0xA000:256]).most_common()[0][0]


def between_tokens(tokens: Strings) -> CjkCuts:
    """The places that none of a vocabulary's tokens can span."""
    table = bytearray([True]) * (LEFT_CLASSES * RIGHT_CLASSES)
    apart: u8p = table
    id: isize
    at: isize
    for id in range(tokens.count):
        token: String = string_at(tokens, id)
        for at in range(1, token.size):
            if _opens_letter(token.data[at]) and is_continuation(token.data[at - 1]):
                _forbid(apart, token, at)
    members = bytearray(COVERED)
    members[FIRST_LETTER:END_OF_LETTERS] = bytes([True]) * (END_OF_LETTERS - FIRST_LETTER)
    members[0x3000] = False  # a space, which an added token may strip
    return CjkCuts(bytes(table), bytes(members))


def outer_letters(tokens: Strings, ids: Iterable[int]) -> list[int]:
    """The first and the last character of each of those tokens."""
    texts = [string_at(tokens, id).data[: string_at(tokens, id).size] for id in ids]
    return [ord(text.decode(errors="replace")[end]) for text in texts for end in (0, -1)]


@cython.cfunc
@cython.exceptval(check=False)
def _opens_letter(byte: u8) -> cython.bint:
    return FIRST_BYTE <= byte <= LAST_BYTE


@cython.cfunc
def _forbid(apart: u8p, token: String, at: isize) -> cython.void:
    """Forbid a cut between whatever letters the token may have on the two sides of byte `at`.

    Where it holds only a part of a letter, that is every class with the byte next to the place.
    """
    c: u32 = 0
    right: isize = (token.data[at] - FIRST_BYTE) * CLASSES_PER_BYTE
    rights: isize = CLASSES_PER_BYTE
    if read_utf8(token.data + at, token.size - at, cython.address(c)) == 3:
        right, rights = right_class(c), 1
    left: isize = token.data[at - 1] % 64
    step: isize = 64
    if at >= 3:
        if (
            read_utf8(token.data + at - 3, 3, cython.address(c)) < 3
            or not FIRST_LETTER <= c < END_OF_LETTERS
        ):
            return
        left, step = left_class(c), LEFT_CLASSES
    while left < LEFT_CLASSES:
        memset(apart + left * RIGHT_CLASSES + right, False, rights)
        left += step
