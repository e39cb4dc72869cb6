"""Rules for the ends of sentences in scripts without capitals, such as Tamil, Arabic and Korean.

The classifier relies on the capital that starts a sentence. Without one, the word before the stop
has to decide: a stop ends a sentence unless it follows an initial or a known abbreviation. So
`கி.பி. 1010` and `د. أحمد` go on, and `மழை பெய்தது. நாங்கள்` is two sentences.
"""

from typing import TYPE_CHECKING

import cython
from cython.cimports.tokenry.native.trie import Cursor, Trie, descend
from cython.cimports.tokenry.native.types import isize, u8, u32, u64
from cython.cimports.tokenry.text.boundaries.caseless import Answer, Verdict
from cython.cimports.tokenry.text.boundaries.characters import Kind, Textp, code_at, kind_at
from cython.cimports.tokenry.text.boundaries.gaps import Gapp, Sign
from cython.cimports.tokenry.text.boundaries.lexicon import (
    LexiconTable,
    extend_key,
    look_up,
    usual_form,
)
from cython.cimports.tokenry.text.boundaries.stops import is_label

if TYPE_CHECKING:
    from tokenry.text.boundaries.model import CaselessWords

# The most characters that are read of a word, or passed in search of a letter.
REACH = cython.declare(cython.const[isize], 16)
# The kinds that may stand between a stop and the gap, with the bit `1 << kind` for each. MARK is
# among them for the marks of direction in Arabic and Hebrew.
CLOSING = cython.declare(u32, 1 << Kind.QUOTE | 1 << Kind.CLOSER | 1 << Kind.MARK)


@cython.final
@cython.auto_pickle(True)
@cython.cclass
class CaselessRules:
    """Judges the gaps beside letters that have no case. `lexicon` knows `Dr.` and the like."""

    def __init__(self, words: CaselessWords, lexicon: LexiconTable) -> None:
        self.lexicon = lexicon
        # Words are read backwards from the stop, and a word's index tells which list it is from.
        listed = [*words.abbreviations, *words.labels, *words.whole_words]
        self.short_words = Trie([word[::-1] for word in listed])
        self.first_label = len(words.abbreviations)
        self.first_whole_word = self.first_label + len(words.labels)
        self.quotatives = Trie(words.quotatives)

    def judge(self, text: Textp, gap: Gapp) -> Verdict:
        """Whether a sentence ends at a gap that holds white space."""
        stop: isize = gap.end - 1
        quoted: cython.bint = gap.trailers & Sign.QUOTE_SIGN
        while stop > gap.start and CLOSING >> kind_at(text, stop) & 1:
            quoted |= kind_at(text, stop) != Kind.MARK
            stop -= 1
        if not (is_near_caseless(text, stop, -1) or is_near_caseless(text, gap.next, 1)):
            return Verdict(Answer.UNSURE, 0)
        after: u8 = kind_at(text, gap.next)
        if after in (Kind.PAUSE, Kind.CLOSER, Kind.STOP, Kind.FULL_STOP) or is_label(text, gap):
            return Verdict(Answer.UNSURE, 0)
        if kind_at(text, stop) not in (Kind.STOP, Kind.FULL_STOP) and not is_typed_stop(text, stop):
            return Verdict(Answer.GOES_ON if is_caseless(text, gap.next) else Answer.UNSURE, 0)
        code: u32 = code_at(text, stop)
        if code == ord("…") or code == code_at(text, stop - 1) == ord("."):
            # In Arabic script an ellipsis mostly closes a list, as "and so on" does.
            is_arabic: cython.bint = 0x600 <= code_at(text, gap.next) < 0x700
            return Verdict(Answer.GOES_ON if is_arabic else Answer.UNSURE, 0)
        exclaims: cython.bint = code in (ord("!"), ord("?"), ord("؟"), ord("！"), ord("？"))
        if (quoted or exclaims) and self.is_quotative(text, gap.next):
            return Verdict(Answer.GOES_ON, 0)
        if quoted and exclaims and is_caseless(text, gap.next):  # as in `"Why?" she asked`
            return Verdict(Answer.GOES_ON, 0)
        if code != ord("."):
            return Verdict(Answer.ENDS, 0)
        if ends_caseless_word(text, stop):
            return self.after_caseless_word(text, gap, stop)
        if is_in_dotted_date(text, stop) or self.is_cased_abbreviation(text, stop):
            return Verdict(Answer.GOES_ON, 0)
        return Verdict(Answer.ENDS, 0)

    def after_caseless_word(self, text: Textp, gap: Gapp, stop: isize) -> Verdict:
        """Judge the `.` at `stop` by the word before it: by the lists, or else by its shape."""
        cursor: Cursor = self.short_words.root
        listed: cython.bint = True
        key: u64 = 0
        start: isize = stop
        while stop - start < REACH and is_in_word(text, start - 1):
            start -= 1
            code: u32 = code_at(text, start)
            if not 0x200C <= code <= 0x200F:  # joiners and marks of direction change no word
                key = extend_key(key, code)
                listed = listed and descend(self.short_words, cython.address(cursor), code)
        goes_on: cython.bint
        if not listed or cursor.value < 0:
            goes_on = looks_abbreviated(text, start, stop)
        elif cursor.value < self.first_label:
            goes_on = True
        else:
            goes_on = cursor.value < self.first_whole_word and start == gap.start
        return Verdict(Answer.GOES_ON if goes_on else Answer.ENDS, key)

    def is_cased_abbreviation(self, text: Textp, stop: isize) -> cython.bint:
        """Whether an initial, or an abbreviation such as `Dr` or `U.S`, ends at `stop`.

        This takes more words than `tag_before` does: any lone letter, and a title without capital.
        """
        start: isize = stop
        while stop - start < REACH and (
            kind_at(text, start - 1) in (Kind.UPPER, Kind.LOWER)
            or code_at(text, start - 1) == ord(".")
        ):
            start -= 1
        if stop - start == 1:
            return kind_at(text, start - 1) in (Kind.EDGE, Kind.SPACE, Kind.NEWLINE, Kind.OPENER)
        key: u64 = 0
        place: isize
        for place in range(start, stop):
            key = extend_key(key, usual_form(self.lexicon, code_at(text, place)))
        return look_up(self.lexicon, key).tag > 0

    def is_quotative(self, text: Textp, start: isize) -> cython.bint:
        """Whether the word here ties a quotation to its verb, as Korean `라고` does."""
        cursor: Cursor = self.quotatives.root
        place: isize = start
        while cursor.value < 0:
            code: u32 = code_at(text, place) if is_in_word(text, place) else ord(" ")
            if not descend(self.quotatives, cython.address(cursor), code):
                return False
            place += 1
        return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_caseless(text: Textp, place: isize) -> cython.bint:
    """Whether the letter here is of a script without capitals."""
    code: u32 = code_at(text, place)
    if code < 0x590 or 0x1D00 <= code < 0x2200:  # `º`, `ᵉ` and `Ⅳ` have no case, but are Latin
        return False
    # Unicode calls Georgian letters small, but sentences start with them.
    return kind_at(text, place) >= Kind.CASELESS or 0x10D0 <= code <= 0x10FF


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_in_word(text: Textp, place: isize) -> cython.bint:
    """Whether this is a letter or an accent."""
    return kind_at(text, place) >= Kind.UPPER or kind_at(text, place) == Kind.MARK


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_near_caseless(text: Textp, start: isize, step: isize) -> cython.bint:
    """Whether the first letter from `start` on, backwards if `step` is -1, has no case."""
    place: isize = start
    while (place - start) * step < REACH and kind_at(text, place) < Kind.UPPER:
        place += step
    return is_caseless(text, place)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def ends_caseless_word(text: Textp, end: isize) -> cython.bint:
    """Whether a word of a script without capitals ends here."""
    return is_in_word(text, end - 1) and is_near_caseless(text, end - 1, -1)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_typed_stop(text: Textp, place: isize) -> cython.bint:
    """Whether this is what keyboards give for a script's stop: `|` for `।`, or `::` for `።`."""
    code: u32 = code_at(text, place)
    if code == ord("|"):
        return 0x900 <= code_at(text, place - 1) < 0xB80  # Devanagari to Odia
    doubled: cython.bint = code in (ord(":"), ord("፡")) and code_at(text, place - 1) == code
    return doubled and 0x1200 <= code_at(text, place - 2) < 0x1380  # Ethiopic


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_in_dotted_date(text: Textp, stop: isize) -> cython.bint:
    """Whether `stop` follows a part of a date such as Korean `2021. 3. 15.`."""
    if kind_at(text, stop - 1) != Kind.DIGIT:
        return False
    earlier: isize = stop - 3 - (kind_at(text, stop - 2) == Kind.DIGIT)  # the stop before this one
    return joins_numbers(text, earlier) or (
        joins_numbers(text, stop) and ord(".") in (code_at(text, stop + 3), code_at(text, stop + 4))
    )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def joins_numbers(text: Textp, place: isize) -> cython.bint:
    """Whether a `.` and a space start here, between two digits."""
    spaced: cython.bint = (
        code_at(text, place) == ord(".") and kind_at(text, place + 1) == Kind.SPACE
    )
    return spaced and kind_at(text, place - 1) == kind_at(text, place + 2) == Kind.DIGIT


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def looks_abbreviated(text: Textp, start: isize, stop: isize) -> cython.bint:
    """Whether a word that no list has is an initial, or the last part of a form like `கி.மீ`."""
    first: u32 = code_at(text, start)
    if is_syllable(text, start):
        return False
    letters: isize = 0
    consonants: isize = 0
    place: isize
    for place in range(start, stop):
        letters += kind_at(text, place) not in (Kind.MARK, Kind.UNSPACED_MARK)
        consonants += ord("ก") <= code_at(text, place) <= ord("ฮ")
    if consonants == stop - start:  # Thai drops the vowels: `กทม.`
        return consonants <= 3
    # In Hebrew and Arabic, a letter after a number is an era or a unit: `1990 م.`
    if 0x590 <= first < 0x700 and follows_number(text, start):
        return False
    if code_at(text, start - 1) == ord(".") and ends_caseless_word(text, start - 1):
        return letters <= 2
    # A sign inside a word, as in Hebrew `ארה"ב`, makes no initial of the letter after it.
    if letters > 1 or (kind_at(text, start - 1) > Kind.NEWLINE and is_in_word(text, start - 2)):
        return False
    # A letter with a vowel sign is an initial in Hebrew, Arabic, and the scripts from Tamil to
    # Malayalam. In Hindi, Sinhala or Lao it is often a word, such as `है`.
    return stop - start == 1 or first < 0x700 or 0xB80 <= first < 0xD80


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_syllable(text: Textp, place: isize) -> cython.bint:
    """Whether this is Han, kana or Hangul, in which one letter can be a word and is no initial."""
    code: u32 = code_at(text, place)
    is_hangul: cython.bint = (
        0x1100 <= code < 0x1200 or 0x3130 <= code < 0x3190 or 0xAC00 <= code < 0xD800
    )
    return is_hangul or Kind.HAN <= kind_at(text, place) <= Kind.KATAKANA


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def follows_number(text: Textp, start: isize) -> cython.bint:
    """Whether a number comes before this word, or before the dotted form that it ends."""
    place: isize = start - 1
    while start - place < REACH and (is_in_word(text, place) or code_at(text, place) == ord(".")):
        place -= 1
    return kind_at(text, place - (kind_at(text, place) == Kind.SPACE)) == Kind.DIGIT
