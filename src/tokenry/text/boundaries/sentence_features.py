"""The features of a gap where a sentence may end, which come from the tokens around it.

A token here is the text between two spaces. In `said Dr. "Who`, the token on the left is the word
`dr` with `.` after it, and that on the right is `who` with `"` before it. Each feature is the hash
of a few such facts together, so the linear classifier can weigh their combinations.
"""

import cython
from cython.cimports.tokenry.native.platform import prefetch
from cython.cimports.tokenry.native.types import isize, u32, u64
from cython.cimports.tokenry.text.boundaries.abbreviations import has_vowel, prior_of
from cython.cimports.tokenry.text.boundaries.characters import Kind, Textp, code_inside, kind_at
from cython.cimports.tokenry.text.boundaries.classifier import Featuresp, add, combine
from cython.cimports.tokenry.text.boundaries.gaps import Gapp
from cython.cimports.tokenry.text.boundaries.lexicon import (
    LexiconTable,
    extend_key,
    home_slot,
    look_up,
    usual_form,
)
from cython.cimports.tokenry.text.boundaries.sentence_features import (
    Contextp,
    RunSummary,
    TokenSummary,
)

LONGEST = cython.declare(cython.const[isize], 40)  # the most characters that are read of a token


def read_context(context: Contextp, lexicon: LexiconTable, text: Textp, gap: Gapp) -> cython.void:
    """Set the context of a gap."""
    start: isize = token_start(text, gap.end)
    left: TokenSummary = read(lexicon, text, start, gap.end)
    prefetch(home_slot(lexicon, left.word))
    right: TokenSummary = read(lexicon, text, gap.next, token_end(text, gap.next))
    prefetch(home_slot(lexicon, right.word))
    context.left, context.right, context.alone = left, right, start <= gap.start
    while kind_at(text, start - 1) in (Kind.SPACE, Kind.NEWLINE):
        start -= 1
    context.earlier = read(lexicon, text, token_start(text, start), start)
    context.on_left = look_up(lexicon, left.word)[0]
    context.on_right = look_up(lexicon, right.word)[0]
    # The stop may be a token of its own, as French sets off `!` and `?`.
    context.stop = left.after if left.size else combine(context.earlier.after, left.before)
    context.opening = combine(right.before, right.shape & 0xFF)  # the low byte is the first kind


def describe(features: Featuresp, context: Contextp, text: Textp, gap: Gapp) -> cython.void:
    """Set the features that every model has."""
    earlier, left, right = context.earlier, context.left, context.right
    on_left, on_right = context.on_left, context.on_right
    stop, opening = context.stop, context.opening
    both: u64 = combine(stop, opening)
    next_word: u64 = combine(opening, on_right.cost)  # cost: how often it opens a sentence
    ending: u64 = combine(stop, combine(left.shape, on_left.tag))
    features.count = features.prior = 0
    add_twice(features, gap, stop)
    add_twice(features, gap, both)
    add_twice(features, gap, combine(stop, next_word))
    add_twice(features, gap, combine(combine(ending, left.size), opening))
    add_twice(features, gap, combine(ending, next_word))
    add_twice(features, gap, combine(both, right.word))
    add(features, next_word)
    add(features, combine(opening, right.word))
    add(features, combine(stop, left.word))
    add(features, combine(both, left.word))
    add(features, combine(stop, on_left.tag))
    add(features, combine(both, on_left.tag))
    add(features, combine(ending, on_left.cost))
    add(features, combine(ending, combine(right.shape, right.after)))
    add(features, combine(ending, combine(earlier.shape, earlier.after)))
    add(features, combine(ending, earlier.word))
    add(features, combine(ending, combine(left.before, context.alone)))
    add(features, combine(both, combine(right.shape, on_right.tag)))
    add(features, combine(both, kind_at(text, gap.start)))
    add(features, combine(both, gap.enclosed << 1 | (gap.end == gap.next)))  # two flags
    add(features, combine(gap.enclosed, kind_at(text, gap.end - 1)))
    add(features, combine(kind_at(text, gap.end - 1), right.shape & 0xFF))


def describe_further(features: Featuresp, context: Contextp, text: Textp, gap: Gapp) -> cython.void:
    """Add the features of the second edition, which mean the same in any language."""
    earlier, left, right = context.earlier, context.left, context.right
    first: u64 = right.shape & 0xFF  # the kind of the next letter
    marks: u64 = combine(context.stop, first)
    kind: u64 = combine(combine(marks, context.on_left.tag), left.shape)
    is_known: cython.bint = context.on_left.cost > 0
    look: u64 = combine(kind, left.size << 2 | is_known << 1 | has_vowel(text, gap.end))
    signs: u64 = combine(gap.trailers, gap.leaders)
    add_twice(features, gap, combine(marks, signs))
    add_twice(features, gap, look)
    add(features, combine(look, context.on_right.cost))
    add(features, combine(look, earlier.shape & 0xFF))
    add(features, combine(look, combine(earlier.after, right.after)))
    add(features, combine(kind, combine(context.on_right.cost, earlier.shape)))
    add(features, combine(kind, combine(right.after, right.size)))
    add(features, combine(combine(marks, left.word), gap.language))
    features.prior = prior_of(context, text, gap)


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
    """Add a feature once for all languages, and once more for this language alone."""
    add(features, value)
    add(features, combine(value, gap.language))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def token_start(text: Textp, end: isize) -> isize:
    """The start of the token that ends here. A letter of a script without spaces is a token."""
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
    """The end of the token that starts here."""
    end: isize = start
    while end - start < LONGEST and kind_at(text, end) > Kind.NEWLINE:
        end += 1
        if kind_at(text, end - 1) >= Kind.HAN:
            break
    return end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def read(lexicon: LexiconTable, text: Textp, start: isize, end: isize) -> TokenSummary:
    """Divide a token into punctuation, a word and more punctuation, and summarize each."""
    first: isize = start
    last: isize = end
    while first < end and kind_at(text, first) < Kind.DIGIT:
        first += 1
    while last > first and kind_at(text, last - 1) < Kind.DIGIT:
        last -= 1
    word: RunSummary = summarize(lexicon, text, first, last)
    before: u64 = summarize(lexicon, text, start, first).shape
    after: u64 = summarize(lexicon, text, last, end).shape
    return TokenSummary(before, after, word.key, word.shape, min(word.size, 5))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def summarize(lexicon: LexiconTable, text: Textp, start: isize, end: isize) -> RunSummary:
    """The key, the length and the shape of some characters.

    A shape has a byte for each run of characters of one sign, up to five runs, with the first in
    the lowest byte. The sign of ASCII punctuation is the character itself, and any other's is its
    kind. So `Ph.D` has the shape UPPER, LOWER, ".", UPPER.

    The tests are joined by `&` and applied by multiplying, since a branch would be mispredicted.
    """
    run: RunSummary = RunSummary(0, 0, 0)
    shift: cython.int = 0
    last: u32 = 0
    place: isize
    for place in range(start, end):
        code: u32 = code_inside(text, place)
        kind: u32 = text.kinds[code]
        if kind == Kind.MARK:
            continue
        code = usual_form(lexicon, code)
        run.key, run.size = extend_key(run.key, code), run.size + 1
        sign: u32 = code if (kind < Kind.DIGIT) & (code < 0x80) else kind
        if (sign == last) & (sign == ord(".")):
            # The top bit of its byte tells an ellipsis from a single stop.
            run.shape |= cython.cast(u64, 0x80) << shift - 8
        is_new: u64 = (sign != last) & (shift < 40)
        run.shape |= sign * is_new << shift
        shift, last = shift + 8 * is_new, sign
    return run
