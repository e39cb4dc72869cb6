"""Rules that settle a gap from the characters around it, without asking the classifier."""

import cython
from cython.cimports.tokenry.native.trie import Cursor, descend
from cython.cimports.tokenry.native.types import isize, u8, u32
from cython.cimports.tokenry.text.boundaries.abbreviations import has_vowel
from cython.cimports.tokenry.text.boundaries.characters import PLAIN, Kind, Textp, code_at, kind_at
from cython.cimports.tokenry.text.boundaries.gaps import Gapp
from cython.cimports.tokenry.text.boundaries.layout import is_emphasis, is_row, marker_end
from cython.cimports.tokenry.text.boundaries.lexicon import LexiconTable, usual_form

# A number or some signs, of up to this many characters, only introduce a sentence: `2.1.`, `--`.
LABEL = cython.declare(cython.const[isize], 8)
SHORT_WORD = cython.declare(cython.const[isize], 5)  # few abbreviations have more letters


def may_end(text: Textp, gap: Gapp) -> cython.bint:
    """Whether a sentence could end at this gap at all. The classifier sees only those that pass."""
    before: u8 = kind_at(text, gap.end - 1)
    after: u8 = kind_at(text, gap.next)
    if after in (Kind.PAUSE, Kind.CLOSER, Kind.FULL_STOP) or before == Kind.OPENER:
        return False
    if gap.end - gap.start <= 4 and marker_end(text, gap.start) == gap.end:
        return False
    if before in (Kind.STOP, Kind.FULL_STOP):
        return True
    # As in `"Stop!" she said` and `Thank you, Ann`.
    if after == Kind.LOWER or code_at(text, gap.end - 1) == ord(","):
        return False
    if after < Kind.DIGIT and kind_at(text, gap.next + 1) == Kind.LOWER:
        return False
    # After an ordinary word with no stop, only a digit or a sign may start a sentence.
    if PLAIN >> before & 1 or (before == Kind.UPPER and kind_at(text, gap.end - 2) != before):
        return after < Kind.UPPER
    return after < Kind.LOWER or before in (Kind.QUOTE, Kind.CLOSER)


def is_unlikely(text: Textp, gap: Gapp) -> cython.bint:
    """Whether a cut here would nearly always be wrong, at least in edited text."""
    before: u8 = kind_at(text, gap.end - 1)
    after: u8 = kind_at(text, gap.next)
    if after == Kind.STOP and kind_at(text, gap.next + 1) <= Kind.NEWLINE:  # `. . .`, `Oui... !`
        return True
    if is_label(text, gap):
        return True
    if before in (Kind.STOP, Kind.FULL_STOP) or is_usual(text, gap):
        return False
    if after < Kind.DIGIT:
        after_row: cython.bint = is_row(text, gap.end - 3) or marker_end(text, gap.next) > 0
        return not (is_row(text, gap.next) or (before == Kind.SYMBOL and after_row))
    if before == Kind.DIGIT:
        return after != Kind.UPPER or not is_compound_number(text, gap.end)
    return kind_at(text, gap.end - 2) <= Kind.NEWLINE and is_connector(code_at(text, gap.end - 1))


def is_label(text: Textp, gap: Gapp) -> cython.bint:
    """Whether the sentence so far has no word, as `2.1.`, `1.E.6.`, `IV.` and `--` have none."""
    if gap.end - gap.start > LABEL:
        return False
    place: isize
    for place in range(gap.start, gap.end):
        kind: u8 = kind_at(text, place)
        if kind == Kind.UPPER and code_at(text, gap.end - 1) == ord("."):
            is_roman: cython.bint = code_at(text, place) in (ord("I"), ord("V"), ord("X"))
            if is_roman or (place > gap.start and code_at(text, place - 1) == ord(".")):
                continue
        if kind > Kind.DIGIT or kind == Kind.FULL_STOP:
            return False
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_compound_number(text: Textp, end: isize) -> cython.bint:
    """Whether the number that ends here has parts, as a time or a date does."""
    while kind_at(text, end - 1) == Kind.DIGIT:
        end -= 1
    return code_at(text, end - 1) in (ord(":"), ord("-"), ord("/"))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_connector(code: u32) -> cython.bint:
    """Whether this sign joins words when it stands alone. `>` also starts the lines of a quote."""
    return code in (ord(">"), ord("<"), ord("="), ord("&"), ord("+"), ord("/"), ord("|"), ord("#"))


def is_marked_stop(text: Textp, gap: Gapp) -> cython.bint:
    """Whether punctuation leaves no doubt: `(so). It`, or `Why?" "It` as the speaker changes."""
    before: u8 = kind_at(text, gap.end - 2)
    quoted: cython.bint = kind_at(text, gap.next) == Kind.QUOTE
    if kind_at(text, gap.next + quoted) != Kind.UPPER:
        return False
    if kind_at(text, gap.end - 1) == Kind.QUOTE:
        return quoted and before == Kind.STOP
    closed: cython.bint = before in (Kind.CLOSER, Kind.QUOTE) or is_emphasis(text, gap.end - 2)
    return closed and code_at(text, gap.end - 1) in (ord("."), ord("?"), ord("!"))


def is_plain_stop(lexicon: LexiconTable, text: Textp, gap: Gapp) -> cython.bint:
    """Whether an ordinary word and a stop come before the gap, and a capital after it."""
    quoted: cython.bint = kind_at(text, gap.end - 1) == Kind.QUOTE
    place: isize = gap.end - 1 - quoted
    stop: u32 = code_at(text, place)
    if stop != ord(".") and (quoted or stop not in (ord("?"), ord("!"))):
        return False
    if kind_at(text, gap.next + (kind_at(text, gap.next) == Kind.QUOTE)) != Kind.UPPER:
        return False
    # Read the word backwards. `listed` holds for as long as it could still be an abbreviation.
    end: isize = place
    cursor: Cursor = lexicon.abbreviations.root
    listed: cython.bint = True
    while kind_at(text, place - 1) in (Kind.LOWER, Kind.UPPER):
        if not listed and end - place > SHORT_WORD:
            return True
        place -= 1
        code: u32 = usual_form(lexicon, code_at(text, place))
        listed = listed and descend(lexicon.abbreviations, cython.address(cursor), code)
    if (listed and cursor.value >= 0) or kind_at(text, end - 1) != Kind.LOWER:
        return False
    before: u8 = kind_at(text, place - 1)
    if before in (Kind.MARK, Kind.STOP) or end - place < 2 + (before > Kind.NEWLINE):
        return False
    # A short name is plain unless it follows another stop, as `Derm` does in `Arch. Derm. Syph.`.
    if kind_at(text, place) == Kind.UPPER:
        return end - place > 3 and code_at(text, place - 2) != ord(".")
    return end - place > 4 or has_vowel(text, end + 1)


def is_usual(text: Textp, gap: Gapp) -> cython.bint:
    """Whether this looks like a usual end: a stop, perhaps in quotes, and then no small letter."""
    place: isize = gap.end - 1
    while place > gap.end - 4 and kind_at(text, place) in (Kind.QUOTE, Kind.CLOSER, Kind.SPACE):
        place -= 1
    stopped: cython.bint = kind_at(text, place) in (Kind.STOP, Kind.FULL_STOP)
    return stopped and kind_at(text, gap.next) != Kind.LOWER
