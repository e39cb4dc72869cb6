"""The features of a place where a sentence may end: the tokens on either side of it."""

import cython
from cython.cimports.tokenry.engine.native import isize, u32, u64
from cython.cimports.tokenry.engine.trie import Cursor, descend
from cython.cimports.tokenry.text.boundaries.characters import Kind, Textp, code_at, kind_at
from cython.cimports.tokenry.text.boundaries.classifier import Featuresp, add, pair
from cython.cimports.tokenry.text.boundaries.lexicon import Lexicon, reading
from cython.cimports.tokenry.text.boundaries.sentence_features import Gapp, Token

LONGEST = cython.declare(cython.const[isize], 40)


def describe(features: Featuresp, lexicon: Lexicon, text: Textp, gap: Gapp) -> cython.void:
    start: isize = token_start(text, gap.end)
    left: Token = read(lexicon, text, start, gap.end)
    alone: cython.bint = start <= gap.start
    while kind_at(text, start - 1) in (Kind.SPACE, Kind.NEWLINE):
        start -= 1
    earlier: Token = read(lexicon, text, token_start(text, start), start)
    right: Token = read(lexicon, text, gap.next, token_end(text, gap.next))
    # French puts a space before some punctuation.
    stop: u64 = left.after if left.size else pair(earlier.after, left.before)
    opening: u64 = pair(right.before, right.shape & 0xFF)
    both: u64 = pair(stop, opening)
    habit: u64 = pair(opening, right.cost)
    ending: u64 = pair(stop, pair(left.shape, left.tag))
    features.count = 0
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
    add(features, pair(stop, left.tag))
    add(features, pair(both, left.tag))
    add(features, pair(ending, left.cost))
    add(features, pair(ending, pair(right.shape, right.after)))
    add(features, pair(ending, pair(earlier.shape, earlier.after)))
    add(features, pair(ending, earlier.word))
    add(features, pair(ending, pair(left.before, alone)))
    add(features, pair(both, pair(right.shape, right.tag)))
    add(features, pair(both, kind_at(text, gap.start)))
    add(features, pair(both, gap.enclosed << 1 | (gap.end == gap.next)))
    add(features, pair(gap.enclosed, kind_at(text, gap.end - 1)))
    add(features, pair(kind_at(text, gap.end - 1), right.shape & 0xFF))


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
    token = cython.declare(Token)
    token.before, token.after = shape(lexicon, text, start, first), shape(lexicon, text, last, end)
    token.shape = shape(lexicon, text, first, last)
    token.word = token.size = token.tag = token.cost = 0
    cursor: Cursor = lexicon.trie.root
    known: cython.bint = True
    place: isize
    for place in range(first, last):
        if kind_at(text, place) != Kind.MARK:
            code: u32 = reading(lexicon, code_at(text, place))
            token.word, token.size = token.word * 1_000_003 + code, min(token.size + 1, 5)
            known = known and descend(lexicon.trie, cython.address(cursor), code)
    if known and cursor.value >= 0:
        token.tag, token.cost = lexicon.tags[cursor.value], lexicon.costs[cursor.value]
    return token


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def shape(lexicon: Lexicon, text: Textp, start: isize, end: isize) -> u64:
    """A byte for each of the first runs of like characters, the first lowest: `Ph.D` is `Xx.X`."""
    result: u64 = 0
    shift: cython.int = 0
    last: u32 = 0
    place: isize
    for place in range(start, end):
        sign: u32 = kind_at(text, place)
        if sign == Kind.MARK:
            continue
        if sign < Kind.DIGIT:
            code: u32 = reading(lexicon, code_at(text, place))
            sign = code if code < 0x80 else sign
        if sign == last == ord("."):
            result |= cython.cast(u64, 0x80) << shift - 8  # an ellipsis
        elif sign != last and shift < 40:
            result |= cython.cast(u64, sign) << shift
            shift += 8
        last = sign
    return result
