"""The features of a place where a sentence may end: the tokens on either side of it."""

import cython
from cython.cimports.tokenry.native.platform import prefetch
from cython.cimports.tokenry.native.types import isize, u32, u64
from cython.cimports.tokenry.text.boundaries.characters import Kind, Textp, code_inside, kind_at
from cython.cimports.tokenry.text.boundaries.classifier import Featuresp, add, pair
from cython.cimports.tokenry.text.boundaries.lexicon import (
    Entryp,
    Lexicon,
    home,
    longer,
    look_up,
    reading,
)
from cython.cimports.tokenry.text.boundaries.sentence_features import Gapp, Run, Token

LONGEST = cython.declare(cython.const[isize], 40)


def describe(features: Featuresp, lexicon: Lexicon, text: Textp, gap: Gapp) -> cython.void:
    start: isize = token_start(text, gap.end)
    left: Token = read(lexicon, text, start, gap.end)
    prefetch(home(lexicon, left.word))
    right: Token = read(lexicon, text, gap.next, token_end(text, gap.next))
    prefetch(home(lexicon, right.word))
    alone: cython.bint = start <= gap.start
    while kind_at(text, start - 1) in (Kind.SPACE, Kind.NEWLINE):
        start -= 1
    earlier: Token = read(lexicon, text, token_start(text, start), start)
    on_left: Entryp = look_up(lexicon, left.word)
    on_right: Entryp = look_up(lexicon, right.word)
    # French puts a space before some punctuation.
    stop: u64 = left.after if left.size else pair(earlier.after, left.before)
    opening: u64 = pair(right.before, right.shape & 0xFF)
    both: u64 = pair(stop, opening)
    habit: u64 = pair(opening, on_right.cost)
    ending: u64 = pair(stop, pair(left.shape, on_left.tag))
    features.count = features.prior = 0
    add_twice(features, gap, stop)
    add_twice(features, gap, both)
    add_twice(features, gap, pair(stop, habit))
    add_twice(features, gap, pair(pair(ending, left.size), opening))
    add_twice(features, gap, pair(ending, habit))
    add_twice(features, gap, pair(both, right.word))
    add(features, habit)
    add(features, pair(opening, right.word))
    add(features, pair(stop, left.word))
    add(features, pair(both, left.word))
    add(features, pair(stop, on_left.tag))
    add(features, pair(both, on_left.tag))
    add(features, pair(ending, on_left.cost))
    add(features, pair(ending, pair(right.shape, right.after)))
    add(features, pair(ending, pair(earlier.shape, earlier.after)))
    add(features, pair(ending, earlier.word))
    add(features, pair(ending, pair(left.before, alone)))
    add(features, pair(both, pair(right.shape, on_right.tag)))
    add(features, pair(both, kind_at(text, gap.start)))
    add(features, pair(both, gap.enclosed << 1 | (gap.end == gap.next)))
    add(features, pair(gap.enclosed, kind_at(text, gap.end - 1)))
    add(features, pair(kind_at(text, gap.end - 1), right.shape & 0xFF))


def describe_word(features: Featuresp, word: u64, prior: cython.int) -> cython.void:
    """The features of a place that a rule has judged by one word, giving the score `prior`.

    The word counts twice, so that a few examples can outweigh the rule.
    """
    features.count, features.prior = 0, prior
    add(features, word)
    add(features, word)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def add_twice(features: Featuresp, gap: Gapp, value: u64) -> cython.void:
    """Once for what languages share, and once for how this one differs."""
    add(features, value)
    add(features, pair(value, gap.language))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def token_start(text: Textp, end: isize) -> isize:
    """Each letter of a script without spaces counts as a word."""
    start: isize = end
    while end - start < LONGEST and kind_at(text, start - 1) > Kind.NEWLINE:
        start -= 1
        if kind_at(text, start) >= Kind.HAN:
            break
    return start


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def token_end(text: Textp, start: isize) -> isize:
    end: isize = start
    while end - start < LONGEST and kind_at(text, end) > Kind.NEWLINE:
        end += 1
        if kind_at(text, end - 1) >= Kind.HAN:
            break
    return end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def read(lexicon: Lexicon, text: Textp, start: isize, end: isize) -> Token:
    first: isize = start
    last: isize = end
    while first < end and kind_at(text, first) < Kind.DIGIT:
        first += 1
    while last > first and kind_at(text, last - 1) < Kind.DIGIT:
        last -= 1
    word: Run = summarize(lexicon, text, first, last)
    before: u64 = summarize(lexicon, text, start, first).shape
    after: u64 = summarize(lexicon, text, last, end).shape
    return Token(before, word.key, after, word.shape, min(word.size, 5))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def summarize(lexicon: Lexicon, text: Textp, start: isize, end: isize) -> Run:
    run: Run = Run(0, 0, 0)
    shift: cython.int = 0
    last: u32 = 0
    place: isize
    for place in range(start, end):
        code: u32 = code_inside(text, place)
        kind: u32 = text.kinds[code]
        if kind == Kind.MARK:
            continue
        code = reading(lexicon, code)
        run.key, run.size = longer(run.key, code), run.size + 1
        sign: u32 = code if (kind < Kind.DIGIT) & (code < 0x80) else kind
        if (sign == last) & (sign == ord(".")):
            run.shape |= cython.cast(u64, 0x80) << shift - 8  # an ellipsis
        is_new: u64 = (sign != last) & (shift < 40)
        run.shape |= sign * is_new << shift
        shift, last = shift + 8 * is_new, sign
    return run
