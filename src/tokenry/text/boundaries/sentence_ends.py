"""Finds where sentences end. The plain version is:

    for each gap (white space, or the place after a stop such as `。`):
        if a rule is sure about it: follow the rule
        else: a sentence ends there if classifier.score(features of the gap) > 0

The classifier costs far more than reading a character, so few gaps reach it:

- `next_gap` passes the spaces between ordinary words.
- The rules settle blank lines, lists, headings, and a plain word with a stop before a capital.
- Sentences are collected MOST_SPANS at a time without the GIL, and only then made into objects.

`kind_at` gives EDGE outside the text, so the rules need no checks of bounds. Brackets and words are
read only so far, which keeps the time linear.
"""

from collections.abc import Sequence
from typing import Any

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.tokenry.native.trie import Trie
from cython.cimports.tokenry.native.types import isize, u32
from cython.cimports.tokenry.text.boundaries.abbreviations import is_listed, tag_before
from cython.cimports.tokenry.text.boundaries.caseless import (
    Answer,
    CaselessRules,
    Verdict,
    may_apply,
)
from cython.cimports.tokenry.text.boundaries.characters import (
    Kind,
    Textp,
    code_at,
    kind_at,
    skip_spaces,
    view,
)
from cython.cimports.tokenry.text.boundaries.classifier import UNIT, Classifier, Features, set_apart
from cython.cimports.tokenry.text.boundaries.gaps import (
    Gap,
    Gapp,
    State,
    Statep,
    is_enclosed,
    next_gap,
    only_quotes_follow,
)
from cython.cimports.tokenry.text.boundaries.layout import (
    ends_heading,
    is_divider,
    is_emphasis,
    is_item,
    is_underline,
    is_wrapped,
    line_breaks,
    marker_end,
    skip_emphasis,
)
from cython.cimports.tokenry.text.boundaries.lexicon import LexiconTable
from cython.cimports.tokenry.text.boundaries.sentence_ends import (
    MOST_SPANS,
    SentenceScan,
    SentenceScanp,
    Span,
)
from cython.cimports.tokenry.text.boundaries.sentence_features import (
    Context,
    describe,
    describe_further,
    describe_word,
    read_context,
)
from cython.cimports.tokenry.text.boundaries.signs import (
    is_borrowed_stop,
    pass_trailers,
    skip_leaders,
)
from cython.cimports.tokenry.text.boundaries.stops import (
    is_marked_stop,
    is_plain_stop,
    is_unlikely,
    is_usual,
    may_end,
)
from cython.cimports.tokenry.text.output import TEXTS, Output, begin, put

from tokenry.native.sharing import lasting
from tokenry.text.boundaries.abbreviations import listed
from tokenry.text.boundaries.compiled import CompiledModel

# Web text often has no stop or no capital, but in edited text such a cut is a glaring error. So it
# is made only if the logarithm of its odds is above this.
UNUSUAL_THRESHOLD = cython.declare(cython.const[cython.double], 0.75)
# The logarithm of the odds that a rule is right about a word, until a model has learned better.
RULE_PRIOR = cython.declare(cython.const[cython.int], 3)
SHORT = cython.declare(cython.const[isize], 2048)  # a text that is not worth releasing the GIL for
STRETCH = cython.declare(cython.const[isize], 1 << 20)  # characters between two looks at signals
ENGLISH = cython.declare(u32, int.from_bytes(b"en"))
NEW_PARAGRAPH = cython.declare(State, State(0, False, False, False, True))


@cython.final
@cython.cclass
class Bookmark:
    """Where the unfinished sentence of a growing text starts, and what is open there."""

    start = cython.declare(isize, visibility="public")
    state: State

    def __init__(self) -> None:
        self.state = NEW_PARAGRAPH


@cython.final
@cython.cclass
class SentenceEnds:
    """Splits text into sentences, for one model and language. None ends after `abbreviations`.

    With `shortcut`, the plainest stops end a sentence without the classifier. That is right only if
    the lexicon has all the abbreviations, as the shipped model's has. A `learner` takes the
    classifier's place, and is also asked about unlikely places, since those teach it about others.
    """

    lexicon: LexiconTable
    classifier: Classifier
    caseless: CaselessRules | None
    abbreviations: Trie | None
    language: u32
    reads_signs: cython.bint
    shortcut: cython.bint
    learning: cython.bint

    def __init__(
        self,
        model: CompiledModel,
        language: str,
        abbreviations: Sequence[str] = (),
        *,
        shortcut: bool = False,
        learner: Classifier | None = None,
    ) -> None:
        self.lexicon, self.caseless = model.lexicon, model.caseless
        self.classifier = Classifier(model.weights) if learner is None else learner
        self.abbreviations = listed(abbreviations) if abbreviations else None
        self.language = int.from_bytes(language.encode()[:4])
        self.reads_signs = model.edition > 1
        self.shortcut, self.learning = shortcut, learner is not None

    def split(self, string: object, form: isize) -> list[Any]:
        """The sentences, as TEXTS or SPANS."""
        output: Output = begin(string, form)
        scan = cython.declare(SentenceScan)
        scan.text, scan.gap.start, scan.state = view(output.text), 0, NEW_PARAGRAPH
        return self.run(cython.address(scan), output)

    def resume(self, string: str, bookmark: Bookmark, is_open: bool) -> list[str]:
        """The sentences from a bookmark on, which is moved past them.

        If the text `is_open`, they are only those that nothing added to it can change.
        """
        output: Output = begin(string, TEXTS)
        scan = cython.declare(SentenceScan)
        scan.text, scan.gap.start, scan.state = view(output.text), bookmark.start, bookmark.state
        assert 0 <= scan.gap.start <= len(string)  # the copy, which no other thread can change
        scan.text.is_open = is_open
        found = self.run(cython.address(scan), output)
        bookmark.start, bookmark.state = scan.gap.start, scan.at_start
        return found

    @cython.cfunc
    def run(self, scan: SentenceScanp, output: Output) -> list[Any]:
        """Output the sentences from the start of the scan's gap on."""
        scan.gap.next, scan.gap.language, scan.at_start = scan.gap.start, self.language, scan.state
        while scan.gap.next < scan.text.length:
            if scan.text.length < SHORT:
                self.advance(scan)
            else:
                with cython.nogil:
                    self.advance(scan)
                PyErr_CheckSignals()
            index: isize
            for index in range(scan.count):
                put(output, scan.spans[index].start, scan.spans[index].end, None)
        return output.found

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def advance(self, scan: SentenceScanp) -> cython.int:
        """Find the next sentences, until `spans` is full or it is time to check for Ctrl-C."""
        text: Textp = cython.address(scan.text)
        gap: Gapp = cython.address(scan.gap)
        state: Statep = cython.address(scan.state)
        pause: isize = min(gap.next + STRETCH, text.length)
        scan.count = 0
        while gap.next < pause and scan.count < MOST_SPANS:
            if state.is_new:
                gap.start = gap.next = skip_spaces(text, gap.next)
                state.is_new, state.listing = False, marker_end(text, gap.next) > 0
                continue
            gap.end = next_gap(text, gap.next, state, self.reads_signs)
            gap.next = skip_spaces(text, gap.end)
            ends: cython.bint = self.ends(text, gap, state)
            if text.is_open and text.was_overrun:
                gap.next = text.length
            elif ends:
                scan.spans[scan.count] = Span(gap.start, gap.end)
                scan.count, gap.start, scan.at_start = scan.count + 1, gap.next, scan.state
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def ends(self, text: Textp, gap: Gapp, state: Statep) -> cython.int:
        """Whether a sentence ends at a gap, which may be moved past a stop's trailers."""
        breaks: isize = line_breaks(text, gap.end, gap.next)
        if breaks == 1 and is_wrapped(text, gap):
            return False
        stop: isize = 0
        gap.trailers = gap.leaders = 0
        if self.reads_signs and breaks < 2 and has_signs(text, gap):
            stop = pass_trailers(text, gap, state)
            breaks = line_breaks(text, gap.end, gap.next)
        if breaks > 1 or kind_at(text, gap.next) == Kind.EDGE:
            state[0] = NEW_PARAGRAPH
            return True
        if breaks and is_item(text, gap.end, gap.next, state.listing):
            state.listing = True
            return True
        wide: Gap = gap[0]  # which grows to take in the signs on each side
        if not self.learning:
            if breaks and ends_heading(text, gap) and not is_underline(text, gap.next):
                return True
            if plainly_goes_on(text, gap):
                return False
            if kind_at(text, gap.end - 1) == Kind.SYMBOL or kind_at(text, gap.next) == Kind.SYMBOL:
                if breaks and is_underline(text, gap.next):
                    return False
                if is_divider(text, gap):
                    return True
                skip_emphasis(text, cython.address(wide))
        if stop:
            wide.end = stop
            skip_leaders(text, cython.address(wide))
        return self.judge(text, cython.address(wide), state, gap.end)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def judge(self, text: Textp, gap: Gapp, state: Statep, place: isize) -> cython.int:
        """Whether a sentence ends at `place`, by the words on either side of the gap around it."""
        if self.abbreviations is not None and is_listed(self.abbreviations, text, gap.end):
            return False
        if may_apply(text, gap):
            answer: cython.int = self.by_caseless_rules(text, gap, state, place)
            if answer != Answer.UNSURE:
                return answer == Answer.ENDS
        if (
            self.shortcut
            and not state.brackets
            and kind_at(text, gap.end - 1) in (Kind.STOP, Kind.QUOTE)
            and is_plain_stop(self.lexicon, text, gap)
        ):
            return True
        if not may_end(text, gap):
            return False
        if self.reads_signs and is_borrowed_stop(text, gap.end):
            return kind_at(text, gap.next) != Kind.LOWER
        if not self.learning and is_unlikely(text, gap):
            return False
        return self.decide(text, gap, state, place)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def by_caseless_rules(self, text: Textp, gap: Gapp, state: Statep, place: isize) -> cython.int:
        """The Answer of the caseless rules. A user's model may overrule them for some words."""
        if self.caseless is None:
            return Answer.UNSURE
        if gap.end == gap.next:
            return Answer.GOES_ON if only_quotes_follow(text, gap.end) else Answer.UNSURE
        if state.brackets and (
            kind_at(text, gap.end - 1) == Kind.FULL_STOP or kind_at(text, gap.end - 2) == Kind.LOWER
        ):
            return Answer.UNSURE  # brackets may hold a sentence together, or a gloss: `(lit. 北京)`
        verdict: Verdict = self.caseless.judge(text, gap)
        if self.shortcut or not verdict.word:
            return verdict.answer
        features = cython.declare(Features)
        prior: cython.int = RULE_PRIOR * UNIT * (1 if verdict.answer == Answer.ENDS else -1)
        describe_word(cython.address(features), verdict.word, prior)
        score: cython.int = self.classifier.score(cython.address(features), place)
        return Answer.ENDS if score > 0 else Answer.GOES_ON

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def decide(self, text: Textp, gap: Gapp, state: Statep, place: isize) -> cython.int:
        """Whether a sentence ends at `place`, by plain punctuation or else by the classifier."""
        full_stop: cython.bint = kind_at(text, gap.end - 1) == Kind.FULL_STOP
        if self.shortcut and not (state.brackets or full_stop) and is_marked_stop(text, gap):
            return True
        gap.enclosed = is_enclosed(text, gap.next, state)
        if full_stop and not gap.enclosed:
            return True
        context = cython.declare(Context)
        features = cython.declare(Features)
        read_context(cython.address(context), self.lexicon, text, gap)
        if self.reads_signs and code_at(text, gap.end - 1) == ord("."):
            context.on_left.tag = tag_before(self.lexicon, text, gap.end - 1, gap.language)
        describe(cython.address(features), cython.address(context), text, gap)
        usual: cython.bint = is_usual(text, gap)
        if self.reads_signs:
            describe_further(cython.address(features), cython.address(context), text, gap)
            # English is learned from web text, whose habits must not spread to other languages.
            if not usual and gap.language != ENGLISH:
                set_apart(cython.address(features))
        score: cython.int = self.classifier.score(cython.address(features), place)
        return score > (0 if usual else UNUSUAL_THRESHOLD * UNIT)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def has_signs(text: Textp, gap: Gapp) -> cython.bint:
    """Whether there may be trailers or leaders. This quick test is false for `ran. He`."""
    last: cython.int = kind_at(text, gap.end - 1)
    if last in (Kind.STOP, Kind.FULL_STOP, Kind.QUOTE, Kind.PAUSE):
        after: cython.int = kind_at(text, gap.next)
        return after <= Kind.DIGIT or (after == Kind.LOWER and last == Kind.STOP)
    return last <= Kind.UPPER and last != Kind.DIGIT


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def plainly_goes_on(text: Textp, gap: Gapp) -> cython.bint:
    """A quick test for common gaps that `stops` would refuse, as in `x =` and `12 34`."""
    last: cython.int = kind_at(text, gap.end - 1)
    if last not in (Kind.LOWER, Kind.DIGIT):
        return False
    after: cython.int = kind_at(text, gap.next)
    if after >= Kind.DIGIT:
        return after in (Kind.LOWER, last)
    is_repeated: cython.bint = code_at(text, gap.next) == code_at(text, gap.next + 1)
    return not is_repeated and not is_emphasis(text, gap.next)


lasting(SentenceEnds.split)
