"""Tells whether the word before a full stop is an abbreviation, and what that suggests.

A model's lexicon has `dr` for an abbreviation in any language, and `mia da` for one in Danish.
"""

import unicodedata
from collections.abc import Iterable

import cython
from cython.cimports.tokenry.native.trie import Cursor, Trie, descend
from cython.cimports.tokenry.native.types import isize, u8, u32, u64
from cython.cimports.tokenry.text.boundaries.abbreviations import Tag
from cython.cimports.tokenry.text.boundaries.characters import Kind, Textp, code_at, kind_at
from cython.cimports.tokenry.text.boundaries.classifier import UNIT
from cython.cimports.tokenry.text.boundaries.gaps import Gapp
from cython.cimports.tokenry.text.boundaries.lexicon import (
    LexiconTable,
    extend_key,
    look_up,
    usual_form,
)
from cython.cimports.tokenry.text.boundaries.sentence_features import Contextp

LONGEST = cython.declare(cython.const[isize], 16)  # the most characters that are read of a word
# The logarithm of the odds against an end after a title or the like, before any weight is added.
STRONG = cython.declare(cython.const[cython.int], 5)


def tag_before(lexicon: LexiconTable, text: Textp, stop: isize, language: u64) -> u8:
    """The Tag of the letters and stops that end at `stop`: of `avv` in `l'avv.`, or of `e.g`."""
    start: isize = stop
    while stop - start < LONGEST and (
        kind_at(text, start - 1) in (Kind.UPPER, Kind.LOWER, Kind.MARK)
        or (code_at(text, start - 1) == ord(".") and kind_at(text, start - 2) >= Kind.UPPER)
    ):
        start -= 1
    if kind_at(text, start - 1) == Kind.DIGIT or (
        stop - start == 1
        and kind_at(text, start - 1) not in (Kind.EDGE, Kind.SPACE, Kind.NEWLINE, Kind.OPENER)
    ):
        return Tag.NONE  # the end of a word, as in `21st.` and `it's.`
    shared: u64 = 0
    place: isize
    for place in range(start, stop):
        if kind_at(text, place) != Kind.MARK:
            shared = extend_key(shared, usual_form(lexicon, code_at(text, place)))
    own: u64 = extend_key(shared, ord(" "))
    shift: cython.int
    for shift in range(24, -8, -8):
        if language >> shift:
            own = extend_key(own, language >> shift & 0xFF)
    tag: u8 = look_up(lexicon, own).tag or look_up(lexicon, shared).tag
    if tag == Tag.TITLE:
        return Tag.LEADING if kind_at(text, start) == Kind.UPPER else Tag.NONE
    return tag


def prior_of(context: Contextp, text: Textp, gap: Gapp) -> cython.int:
    """The score of a gap before any weight is added, which holds in languages with no examples."""
    if code_at(text, gap.end - 1) != ord(".") or not context.on_left.tag:
        return 0
    after: u8 = context.right.shape & 0xFF
    # A small letter or two is a title in `г. Пермь`, but a unit after a number, as in `1990 г.`.
    is_unit: cython.bint = (
        context.left.size <= 2
        and context.left.shape == Kind.LOWER
        and context.earlier.shape & 0xFF == Kind.DIGIT
        and not context.earlier.after
    )
    if context.on_left.tag == Tag.LEADING and not is_unit:
        return -STRONG * UNIT
    return -STRONG * UNIT if after in (Kind.DIGIT, Kind.LOWER) else 0


def has_vowel(text: Textp, end: isize) -> cython.bint:
    """Whether the word before `end` and its stop has a vowel, or any letter that may be one."""
    place: isize = end - 2
    while end - place < LONGEST and kind_at(text, place) >= Kind.UPPER:
        if not is_consonant(code_at(text, place)):
            return True
        place -= 1
    return False


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_consonant(code: cython.Py_UCS4) -> cython.bint:
    """Whether this is a plain consonant of the Latin, Greek or Cyrillic alphabet."""
    return code in (
        "bcdfghjklmnpqrstvwxzBCDFGHJKLMNPQRSTVWXZ"
        "βγδζθκλμνξπρστφχψΒΓΔΖΘΚΛΜΝΞΠΡΣΤΦΧΨ"
        "бвгджзклмнпрстфхцчшщБВГДЖЗКЛМНПРСТФХЦЧШЩ"
    )


def listed(abbreviations: Iterable[str]) -> Trie:
    """A user's abbreviations, as `is_listed` reads them: in each spelling, and backwards.

    `z. B.` has two stops, and gives `z.` and `z. B.`.
    """
    spellings = {
        unicodedata.normalize(form, cased).removesuffix(".") + "."
        for word in abbreviations
        for cased in (word, word.lower(), word.upper(), word[:1].upper() + word[1:])
        for form in ("NFC", "NFD")
    }
    return Trie(
        [
            word[at::-1]
            for word in spellings
            for at in range(len(word))
            if (word + " ")[at : at + 2] == ". "
        ]
    )


def is_listed(abbreviations: Trie, text: Textp, end: isize) -> cython.bint:
    """Whether one of a user's abbreviations ends here, and starts where a word does."""
    cursor: Cursor = abbreviations.root
    place: isize = end - 1
    while True:
        code: u32 = ord(" ") if kind_at(text, place) <= Kind.NEWLINE else code_at(text, place)
        if not descend(abbreviations, cython.address(cursor), code):
            return False
        place -= 1
        before: u8 = kind_at(text, place)
        if cursor.value >= 0 and before != Kind.MARK and not Kind.UPPER <= before < Kind.HAN:
            return True
