"""Reads the signs that stand between a stop and the first word of the next sentence.

*Trailers* belong to the sentence before, and *leaders* to the one after. In

    « Je reste. » [4] — « Moi aussi. »

the trailers are `»` and `[4]`, and the leaders are `—` and `«`. A cut goes between the two groups,
but whether there is one is judged as if the text were `reste. Moi`.
"""

import cython
from cython.cimports.tokenry.native.types import isize, u8, u32
from cython.cimports.tokenry.text.boundaries.characters import (
    Kind,
    Textp,
    code_at,
    kind_at,
    skip,
    skip_spaces,
)
from cython.cimports.tokenry.text.boundaries.gaps import (
    Gapp,
    Sign,
    Statep,
    is_double_quote,
    opens_quote,
)
from cython.cimports.tokenry.text.boundaries.layout import is_emphasis, line_breaks

LONGEST = cython.declare(cython.const[isize], 24)  # the most characters in a footnote
MOST_LEADERS = cython.declare(cython.const[isize], 4)


def pass_trailers(text: Textp, gap: Gapp, state: Statep) -> isize:
    """If a stop comes before the gap, move the gap past that stop's trailers.

    Returns where the stop ends, with the quotes and brackets that touch it, or 0 if there is none.
    """
    stop: isize = before_trailers(text, gap)
    if not follows_stop(text, stop):
        return 0
    while kind_at(text, gap.next) < Kind.DIGIT and (end := trailer_end(text, gap, state)):
        gap.end, gap.next = end, skip_spaces(text, end)
    return stop


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def before_trailers(text: Textp, gap: Gapp) -> isize:
    """The gap's end, moved back over the footnotes, emoji and emphasis that touch it."""
    gap.trailers = 0
    end: isize = gap.end
    while gap.end - end < LONGEST and end > gap.start:
        code: u32 = code_at(text, end - 1)
        start: isize = end - 1
        if code == ord("]"):
            while end - start < LONGEST and code_at(text, start) != ord("["):
                start -= 1
            if footnote_end(text, start) != end:
                break
            gap.trailers |= Sign.FOOTNOTE
        elif is_superscript(code):
            gap.trailers |= Sign.FOOTNOTE
        elif is_emoji(code):
            gap.trailers |= Sign.EMOJI
        elif emoticon_end(text, end - 2) == end or emoticon_end(text, end - 3) == end:
            start = end - 2 - (code_at(text, end - 2) == ord("-"))
            gap.trailers |= Sign.EMOJI
        elif not is_emphasis(text, start):
            break
        end = start
    return end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def follows_stop(text: Textp, end: isize) -> cython.bint:
    """Whether a stop ends here, perhaps with quotes and brackets after it."""
    place: isize = end
    while end - place < 4 and kind_at(text, place - 1) in (Kind.QUOTE, Kind.CLOSER, Kind.MARK):
        place -= 1
    return kind_at(text, place - 1) in (Kind.STOP, Kind.FULL_STOP) or is_borrowed_stop(text, end)


def is_borrowed_stop(text: Textp, end: isize) -> cython.bint:
    """Whether a `;` that is Greek's question mark ends here, or a `:` for Armenian's full stop."""
    place: isize = end - 1 - (kind_at(text, end - 1) in (Kind.QUOTE, Kind.CLOSER))
    code: u32 = code_at(text, place)
    if code not in (ord(";"), ord(":")):
        return False
    place -= 1
    while end - place < 6 and kind_at(text, place) < Kind.UPPER:
        place -= 1
    letter: u32 = code_at(text, place)
    if code == ord(":"):
        return 0x531 <= letter <= 0x587
    # One Greek letter alone is a symbol, as in `the angle θ; Then`.
    is_word: cython.bint = kind_at(text, place - 1) in (Kind.UPPER, Kind.LOWER, Kind.MARK)
    return is_word and (0x386 <= letter <= 0x3CE or 0x1F00 <= letter < 0x2000)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def trailer_end(text: Textp, gap: Gapp, state: Statep) -> isize:
    """The end of the trailer that follows the gap, or 0 if none does. It is noted as passed."""
    breaks: isize = line_breaks(text, gap.end, gap.next)
    end: isize = 0
    if not breaks:  # at the start of a line, a footnote or an emoji opens an item of a list
        sign: u32 = Sign.FOOTNOTE
        end = footnote_end(text, gap.next)
        if not end:
            sign, end = Sign.EMOJI, emoji_end(text, gap.next)
        # Unless the gap has no space either, one must follow.
        if end and (kind_at(text, end) <= Kind.NEWLINE or gap.end == gap.next):
            gap.trailers |= sign
            return end
    if breaks > 1 or not (end := closers_end(text, gap.next, state)):
        return 0
    gap.trailers |= Sign.QUOTE_SIGN
    place: isize
    for place in range(gap.next, end):
        state.brackets = max(state.brackets - (kind_at(text, place) == Kind.CLOSER), 0)
        if is_double_quote(code_at(text, place)):
            state.quoted, state.quoting = not state.quoted, False
    return end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def closers_end(text: Textp, start: isize, state: Statep) -> isize:
    """The end of some closing quotes or brackets that stand alone here, or 0."""
    end: isize = start
    while end - start < 4 and kind_at(text, end) in (Kind.QUOTE, Kind.CLOSER):
        end += 1
    if end == start or kind_at(text, end) > Kind.NEWLINE:
        return 0
    code: u32 = code_at(text, start)
    if is_double_quote(code):
        return 0 if opens_quote(text, start, state) else end
    return 0 if code in (ord("‘"), ord("‹"), ord("‚")) else end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def footnote_end(text: Textp, start: isize) -> isize:
    """The end of a reference that starts here, or 0: `[4]`, `[2, 7]`, `[a]` or `[citation needed]`.

    One with letters counts only if it touches the text before it.
    """
    if code_at(text, start) != ord("["):
        return 0
    touches: cython.bint = kind_at(text, start - 1) > Kind.NEWLINE
    end: isize = start + 1
    while end - start < LONGEST and kind_at(text, end) not in (Kind.CLOSER, Kind.NEWLINE):
        kind: u8 = kind_at(text, end)
        if kind in (Kind.QUOTE, Kind.STOP, Kind.FULL_STOP) or (kind > Kind.DIGIT and not touches):
            return 0
        end += 1
    is_filled: cython.bint = kind_at(text, end - 1) >= Kind.DIGIT
    return end + 1 if is_filled and code_at(text, end) == ord("]") else 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def emoji_end(text: Textp, start: isize) -> isize:
    """The end of the emoji or the emoticon that start here, or 0."""
    end: isize = start
    while is_emoji(code_at(text, end)):
        end += 1
    return end if end > start else emoticon_end(text, start)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def emoticon_end(text: Textp, start: isize) -> isize:
    """The end of a face such as `:)` or `;-D` that starts here, or 0."""
    if code_at(text, start) not in (ord(":"), ord(";"), ord("=")):
        return 0
    mouth: isize = start + 1 + (code_at(text, start + 1) == ord("-"))
    is_face: cython.bint = code_at(text, mouth) in (ord(")"), ord("("), ord("D"), ord("P"))
    return mouth + 1 if is_face and kind_at(text, mouth + 1) < Kind.DIGIT else 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_emoji(code: u32) -> cython.bint:
    """Whether this is in the blocks of emoji, or is one of the marks that vary and join them."""
    if 0x2600 <= code < 0x27C0:
        return code not in (ord("♪"), ord("☆"))  # which are stops in Japanese
    return (
        0x1F000 <= code < 0x1FB00 or code in (0x200D, 0xFE0F, 0x2B50) or 0xE0020 <= code < 0xE0080
    )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_superscript(code: u32) -> cython.bint:
    """Whether this is a raised digit."""
    return code in (ord("⁰"), ord("¹"), ord("²"), ord("³")) or ord("⁴") <= code <= ord("⁹")


def skip_leaders(text: Textp, gap: Gapp) -> cython.void:
    """Widen a gap by the leaders after it. A quote or bracket that touches a word stays outside."""
    place: isize = gap.next
    leaders: u32 = 0
    for _ in range(MOST_LEADERS):
        end: isize = label_end(text, place)
        if end:
            leaders |= Sign.LABEL
        elif (end := dashes_end(text, place)) > place:
            leaders |= Sign.DASH
        elif (end := openers_end(text, place)) > place:
            leaders |= Sign.QUOTE_SIGN
        else:
            break
        place = skip_spaces(text, end)
        if line_breaks(text, end, place) > 1:
            return
    word: isize = skip(text, place, 1 << Kind.QUOTE | 1 << Kind.OPENER)
    if leaders and kind_at(text, word) >= Kind.DIGIT:
        gap.next, gap.leaders = place, leaders


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def label_end(text: Textp, start: isize) -> isize:
    """The end of a label such as `(12)`, `(a)` or `b)` that starts here, or 0."""
    first: isize = start + (code_at(text, start) == ord("("))
    end: isize = first
    while end - first < 3 and kind_at(text, end) == Kind.DIGIT:
        end += 1
    end += end == first and kind_at(text, end) == Kind.LOWER
    is_label: cython.bint = end > first and code_at(text, end) == ord(")")
    return end + 1 if is_label and kind_at(text, end + 1) <= Kind.NEWLINE else 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def dashes_end(text: Textp, start: isize) -> isize:
    """The end of any dashes, bullets or marks of emphasis that start here."""
    end: isize = start
    while end - start < 3 and (code_at(text, end) == ord("_") or is_dash(code_at(text, end))):
        end += 1
    return end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_dash(code: cython.Py_UCS4) -> cython.bint:
    """Whether this is a dash or a bullet."""
    return code in "-‐‒–—―−*•·◦▪●"


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def openers_end(text: Textp, start: isize) -> isize:
    """The end of a quote or bracket that stands alone here, or of a quote typed as `,,` or ``."""
    code: u32 = code_at(text, start)
    if code in (ord(","), ord("`")) and code_at(text, start + 1) == code:
        return start + 2
    kind: u8 = kind_at(text, start)
    stands_alone: cython.bint = (
        kind in (Kind.QUOTE, Kind.OPENER) and kind_at(text, start + 1) <= Kind.NEWLINE
    )
    return start + stands_alone
